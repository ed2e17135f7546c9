"""The agent hook on Windows, given its JSON directly."""

import pytest
from support import AI_TRAILER, LEAK
from wine_machine import USER

COMMIT = "git commit -m Work"


def in_git_bash(windows, path):
    """C:\\a is /c/a there."""
    drive, _, rest = windows.machine.windows_path(path).partition(":")
    return "'/" + drive.lower() + rest.replace("\\", "/") + "'"


def refusal(windows, command, **options):
    decision, reason = windows.ask(command, **options)
    assert decision == "deny"
    return reason


def test_a_commit_beside_a_leak_passes(windows):
    windows.write("deploy.env", LEAK)
    windows.write("src/app.py", "print('fixed')\r\n")
    app = in_git_bash(windows, windows.cwd / "src/app.py")
    assert windows.ask("ls") == ("pass", "")
    assert windows.ask(f"git add {app} && {COMMIT}") == ("pass", "")


@pytest.mark.parametrize(
    "command",
    [
        "cd .. && git -C {repo} add . && git -C {repo} commit -m Work",
        "git add {repo}/deploy.env && git commit -m Work",
        "cd / && cd {repo} && git add . && git commit -m Work",
    ],
    ids=["git -C", "git add", "cd"],
)
def test_git_bash_paths(windows, command):
    windows.write("deploy.env", LEAK)
    repo = in_git_bash(windows, windows.cwd)
    assert "deploy.env:1" in refusal(windows, command.format(repo=repo))


def test_tmp_is_the_users_temporary_folder(windows):
    windows.machine.linux_path(rf"C:\users\{USER}\Temp\m").write_text(f"Work\n\n{AI_TRAILER}\n")
    assert "ai-co-author" in refusal(windows, "git commit --allow-empty -F /tmp/m")


def test_a_repository_on_another_drive(windows):
    other = windows.machine.linux_path(r"D:\app")
    windows.must(f"git clone -q . '{other}' && echo $LEAK > '{other}/deploy.env'")
    assert "deploy.env:1" in refusal(windows, f"cd /d/app && git add . && {COMMIT}")


@pytest.mark.parametrize(
    ("command", "place"),
    [
        ("Git add . && Git.EXE commit -m Work", "deploy.env:1"),
        (f"cd Src && git add . && {COMMIT}", "deploy.env:1"),
        (f"echo {LEAK} >> readme.md && git commit -am Work", "readme.md:2"),
    ],
    ids=["program", "folder", "file"],
)
def test_letter_case_is_ignored(windows, command, place):
    windows.must("git config core.ignoreCase true && echo $LEAK > src/deploy.env")
    assert place in refusal(windows, command).lower()


def test_powershell_with_backslashes_and_a_file_in_utf_16(windows):
    windows.write("src/clé 鍵.env", f"{LEAK}\r\n".encode("utf-16"))
    command = f"git add '.\\src\\clé 鍵.env'; {COMMIT}"
    assert "src/clé 鍵.env:1" in refusal(windows, command, tool="PowerShell")


def test_the_guards_read_git_bash_and_windows_paths(windows):
    secrets = windows.write(".env", LEAK)
    guards = {"flags": ["--guards"]}
    assert ".env" in refusal(windows, f"cat {in_git_bash(windows, secrets)}", **guards)
    shouted = windows.machine.windows_path(secrets).upper()
    assert ".env" in refusal(windows, {"file_path": shouted}, tool="Read", **guards).lower()


def test_the_deadline_ends_a_wait_for_git(windows):
    """The filter outlasts the deadline by far, and leaves a mark if it is waited for."""
    windows.must("echo '*.slow filter=slow' > .gitattributes && echo x > a.slow")
    windows.must("git config filter.slow.clean 'sleep 100; touch ~/waited; cat'")
    assert "seconds" in refusal(windows, f"git add . && {COMMIT}", COMMIT_GUARD_DEADLINE="8")
    assert not (windows.home / "waited").exists()


def test_the_deadline_ends_a_teams_slow_pattern(windows):
    windows.write(".commit-guard.toml", "[[secrets.rules]]\nid = 'slow'\npattern = '(a+)+b'\n")
    windows.must(f"git add . && {COMMIT}")
    windows.write("a", "a" * 100)
    assert "seconds" in refusal(windows, f"git add . && {COMMIT}", COMMIT_GUARD_DEADLINE="20")
