"""The agent hook on Windows, given its JSON directly."""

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


def exact_refusal(windows, command):
    """The wide check would refuse a misread command too."""
    reason = refusal(windows, command)
    assert "All that this command could" not in reason
    return reason


def test_git_bash_paths(windows):
    windows.write("deploy.env", LEAK)
    repo = in_git_bash(windows, windows.cwd)
    command = f"cd / && git -C {repo} add {repo}/deploy.env && cd {repo} && {COMMIT}"
    assert "deploy.env:1" in exact_refusal(windows, command)


def test_tmp_is_the_users_temporary_folder(windows):
    windows.machine.linux_path(rf"C:\users\{USER}\Temp\m").write_text(f"Work\n\n{AI_TRAILER}\n")
    assert "ai-co-author" in refusal(windows, "git commit --allow-empty -F /tmp/m")


def test_a_repository_on_another_drive(windows):
    other = windows.machine.linux_path(r"D:\app")
    windows.must(f"git clone -q . '{other}' && echo $LEAK > '{other}/deploy.env'")
    assert "deploy.env:1" in refusal(windows, f"cd /d/app && git add . && {COMMIT}")


def test_letter_case_is_ignored_in_programs_folders_and_files(windows):
    windows.must("git config core.ignoreCase true && echo $LEAK > src/deploy.env")
    command = f"echo {LEAK} >> readme.md && cd Src && Git add . && Git.EXE commit -am Work"
    reason = exact_refusal(windows, command).lower()
    assert "deploy.env:1" in reason
    assert "readme.md:2" in reason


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


def test_a_teams_slow_pattern_is_stopped(windows):
    windows.write(".commit-guard.toml", "[[secrets.rules]]\nid = 'slow'\npattern = '(a|aa)+$'\n")
    windows.must(f"git add . && {COMMIT}")
    windows.write("a", "a" * 100 + "!")
    windows.must("git add a")
    assert "on one piece of text" in refusal(windows, COMMIT)
