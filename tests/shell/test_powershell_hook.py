"""PowerShell commands get the same verdicts from the hook as bash's."""

import base64

import pytest
from in_process import verdict
from support import AI_TRAILER, HUMAN_TRAILER, LEAK

ENCODED = base64.b64encode("git add .; git commit -m x".encode("utf-16-le")).decode()


@pytest.mark.parametrize(
    "command",
    [
        'git add -A; git commit -m "Add settings"',
        "git.exe add .\\src\\deploy.env && git.exe commit -m x 2>&1 | Out-Null",
        "Set-Location .\\src; git add deploy.env; if ($?) { git commit -m x }",
        "git -C .\\src add .\nif ($LASTEXITCODE -ne 0) { exit 1 }\n& git commit `\n  -m x",
        "$files = @('src\\deploy.env'); git add @files; Invoke-Expression 'git commit -m x'",
        "cd (git rev-parse --show-toplevel); git add .; git commit -m x",
        'cmd /c "git add src\\deploy.env && git commit -m x"',
        "function Save($m) { git add .; git commit -m $m }; Save x",
        "for ($i = 0; $i -lt 1; $i++) { git add .; git commit -m x }",
        "try { make; throw 'x' } catch { git add .; git commit -m x }",
        "Set-Content s.ps1 'git add .; git commit -m x'; .\\s.ps1",
        "Start-Process git -ArgumentList 'commit', '-am', 'x'",
        "Get-ChildItem src | ForEach-Object { git add $_.FullName }; git commit -m x",
        "git add (Get-ChildItem -Recurse -Filter *.env).FullName; git commit -m x",
        "git add ('src/' + 'deploy.env'); git commit -m x",
        f"pwsh -EncodedCommand {ENCODED}",
    ],
)
def test_a_file_is_judged_by_what_it_holds(repo, command):
    repo.write("src/deploy.env", "DEBUG=1\n")
    assert verdict(repo, command, shell="powershell") == ("pass", "")
    repo.write("src/deploy.env", LEAK + "\n")
    decision, reason = verdict(repo, command, shell="powershell")
    assert decision == "deny"
    assert "src/deploy.env:1" in reason


@pytest.mark.parametrize(
    "command",
    [
        "git commit -am @'\nFix\n\nLINE\n'@",
        '@"\r\nFix\r\n\r\nLINE\r\n"@ | git commit -a -F -',
        'git commit -am "Fix`n`nLINE"',
        "$message = 'Fix', '', 'LINE' -join \"`n\"; git commit -am $message",
        "'Fix', '', 'LINE' | Set-Content ..\\message; git commit -a -F ..\\message",
        '$t = New-TemporaryFile; "Fix`n`nLINE" > $t.FullName; git commit -aF $t; Remove-Item $t',
        "git commit -am (\"Fix`n`n{0}\" -f 'LINE')",
        "$m = 'Fix'; $m += \"`n`nLINE\"; git commit -am $m.Replace('Fix', 'Add')",
        "'LINE' | Out-File ..\\m; git commit -am (Get-Content ..\\m | Out-String)",
        '[IO.File]::WriteAllText("$PWD\\..\\m", "Fix`n`nLINE"); git commit -aF ..\\m',
    ],
)
def test_a_message_is_judged_by_its_trailer(repo, command):
    repo.write("README.md", "more\n")
    assert verdict(repo, command.replace("LINE", HUMAN_TRAILER), shell="powershell") == ("pass", "")
    decision, reason = verdict(repo, command.replace("LINE", AI_TRAILER), shell="powershell")
    assert decision == "deny"
    assert "ai-co-author" in reason


@pytest.mark.parametrize(
    "command",
    [
        "Get-Content ..\\outside | ForEach-Object { Add-Content src\\new $_ }",
        "(Get-Content ..\\outside) -replace 'A', 'B' | Set-Content src\\new",
        "$given = @{ Path = '..\\outside'; Destination = 'src\\new' }; Copy-Item @given",
        "'..\\outside' | Copy-Item -Destination src\\new",
        "Copy-Item (Join-Path (Split-Path $PWD) outside) src\\new",
        "[IO.File]::WriteAllLines('src/new', [IO.File]::ReadAllLines('../outside'))",
    ],
)
def test_a_file_that_is_brought_in_first_is_seen(repo, command):
    repo.write("../outside", LEAK + "\n")
    decision, reason = verdict(repo, f"{command}; git add .; git commit -m x", shell="powershell")
    assert decision == "deny"
    assert "src/new:1" in reason


def test_text_written_first_is_seen(repo):
    command = f"Set-Content src\\new.env '{LEAK}'; git add .; git commit -m x"
    decision, reason = verdict(repo, command, shell="powershell")
    assert decision == "deny"
    assert "src/new.env:1" in reason


@pytest.mark.parametrize(
    "command",
    [
        "Write-Host 'git commit -am x' # git commit -am x",
        "@'\ngit commit -am x\n'@ | Set-Content notes.md",
        "Set-Content README.md 'clean'; git commit -am x",
        'git add src\\app.py; git commit -m "Print two"',
        "git add src/app.py; if ($?) { git commit -m @'\nDon't print one\n\nbut two\n'@ }",
        "Set-Location src; git add app.py\nif ($LASTEXITCODE -ne 0) { exit 1 }\ngit commit -m x",
        '$message = @"\nFix\n"@\ngit add src && git commit -m $message 2>&1 | select -Last 3',
    ],
)
def test_what_commits_no_secret_passes(repo, command):
    repo.write("README.md", LEAK + "\n")
    repo.write("src/app.py", "print(2)\n")
    assert verdict(repo, command, shell="powershell") == ("pass", "")
