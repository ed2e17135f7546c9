"""The git gate: hooks that see each finished commit, however it was made, and each push."""

SKIP_VARIABLE = "COMMIT_GUARD_SKIP"
