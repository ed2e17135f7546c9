"""Run the real guard: on the repository in $DEMO_REPOSITORY, or else on a scratch one."""

import json
import os
import secrets
import subprocess
import sys
import tempfile
from pathlib import Path

GUARD = [sys.executable, "-P", "-m", "commit_guard"]
TRAILER = "Co-Authored-By: Claude Opus 4.5 <noreply@anthropic.com>"
RECENT_COMMITS = 50


def check_repository(folder: str) -> int:
    """Only reads. Findings are what the demo is there to show, so they are no failure."""
    if not os.path.isdir(folder):
        sys.exit(f"{folder} is not a folder")
    checks = {"What is staged": ["check"]}
    listing = ["git", "rev-list", "--first-parent", f"--max-count={RECENT_COMMITS + 1}", "HEAD"]
    commits = subprocess.run(listing, cwd=folder, capture_output=True, text=True).stdout.split()
    if commits:
        start = f"{commits[-1]}.." if len(commits) > RECENT_COMMITS else ""
        checks["The latest commits"] = ["check", "--range", f"{start}HEAD"]
    for title, arguments in checks.items():
        print(f"\n{title}:\n$ commit-guard {' '.join(arguments)}", flush=True)
        if subprocess.run([*GUARD, *arguments], cwd=folder).returncode > 1:
            return 2
    return 0


def try_as_agent(command: str, folder: Path, env: dict[str, str]) -> bool:
    """Ask the hook as Claude Code does, and run the command only if it passes."""
    print(f"\nThe agent wants to run:\n$ {command}\n", flush=True)
    event = {"hook_event_name": "PreToolUse", "cwd": str(folder), "tool_name": "Bash"}
    payload = json.dumps(event | {"tool_input": {"command": command}})
    reply = subprocess.check_output([*GUARD, "hook", "claude"], input=payload, env=env, text=True)
    if reply:
        print(json.loads(reply)["hookSpecificOutput"]["permissionDecisionReason"])
        return False
    print("The guard says nothing, and the command runs.", flush=True)
    subprocess.run(["sh", "-c", command], cwd=folder, env=env, check=True)
    return True


def show_refusal_then_pass(home: Path) -> int:
    env = {name: os.environ[name] for name in ("PATH", "SYSTEMROOT") if name in os.environ}
    env |= {"HOME": str(home), "USERPROFILE": str(home), "GIT_CONFIG_NOSYSTEM": "1"}
    (home / ".gitconfig").write_text("[user]\nname = Dev\nemail = dev@example.org\n")
    folder = home / "project"
    subprocess.run(["git", "init", "-q", "-b", "main", folder], env=env, check=True)
    (folder / "deploy.sh").write_text(". ./deploy.env\n")
    (folder / "deploy.env").write_text(f"REGION=eu\nGITHUB_TOKEN=ghp_{secrets.token_hex(18)}\n")
    careless = f"git add . && git commit --no-verify -m 'Add deploys' -m '{TRAILER}'"
    fixed = "echo deploy.env >> .gitignore && git add . && git commit -qm 'Add deploys'"
    ran = [try_as_agent(command, folder, env) for command in (careless, fixed)]
    return 0 if ran == [False, True] else 1


def main() -> int:
    if repository := os.environ.get("DEMO_REPOSITORY"):
        return check_repository(os.path.expanduser(repository))
    with tempfile.TemporaryDirectory() as home:
        return show_refusal_then_pass(Path(home))


if __name__ == "__main__":
    sys.exit(main())
