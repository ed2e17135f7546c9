"""Reading plain PowerShell, by translating it into the bash that means the same."""
