#!/usr/bin/env python3
"""How the hook judges the commands that real agents wrote. No command is ever run.

    python benchmarks/transcripts.py [--zsh] [--beside] [--guards] [--save FILE] [--against FILE]
                                     CLONE...

Each CLONE is a repository whose history holds agents' transcripts: the `full.jsonl` files of
Entire's checkpoints, or logs of Claude Code's hook events. Each command is judged in a scratch
repository, which is given the files that the command adds. To compare two releases, run this with
the Python of one and `--save`, and then with that of the other and `--against`.
"""

from __future__ import annotations

import argparse
import contextlib
import hashlib
import json
import os
import re
import shutil
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from commit_guard.core.verdict import BASH, ToolCall
from commit_guard.hook import judge

STRING = rb'("(?>[^"\\]+|\\.)*")'
CLAUDE_CALL = (
    rb'(?:"name": ?"Bash", ?"input"|"tool_name": "Bash",\s*"tool_input"): ?\{\s*"command": ?'
)
CALL = re.compile(CLAUDE_CALL + STRING + rb'|"name":"exec_command","arguments":' + STRING)
# The agent's own project, which the scratch repository stands in for.
PROJECT = re.compile(r"""(\bcd|\bgit -C) +("[/~][^"]*"|[/~][^\s;&]*)""")
AI_CO_AUTHOR = re.compile(r"(?i)co-authored-by:.*@anthropic\.com")
CREDIT = re.compile(r"(?i)co-authored-by: [^<\n]*<[^>]*>|generated with \[?claude code")
COMMITS = re.compile(r"\bgit (?:-C \S+ )?commit\b")
ADDED = re.compile(r"\bgit (?:-C \S+ )?add ((?:\\\n|[^;&|\n])*)")
RELATIVE_PATH = re.compile(r"(?:\.?\w[\w.@-]*/)*(?:\.?\w[\w.@-]*)?", re.ASCII)
SETTINGS = "PORT=3000\nNODE_ENV=test\nGITHUB_TOKEN={}\n"


def transcripts(clone: str) -> Iterator[bytes]:
    git = ["git", "-C", clone]
    listing = subprocess.check_output(
        [*git, "rev-list", "--objects", "--all", "--missing=allow-any"]
    )
    for line in listing.splitlines():
        if line.endswith((b"full.jsonl", b"pre_tool_use.json")):
            blob = line.split()[0].decode()
            yield subprocess.run([*git, "cat-file", "blob", blob], capture_output=True).stdout


def commands_in(transcript: bytes) -> Iterator[str]:
    for claude, codex in CALL.findall(transcript):
        try:
            yield json.loads(claude) if claude else json.loads(json.loads(codex))["cmd"]
        except (ValueError, KeyError):
            continue  # the transcript was redacted there


def enter_scratch_repository(folder: str, *, beside: bool) -> None:
    search_path = os.environ["PATH"]
    os.environ.clear()  # the hook learns secrets from its environment
    os.environ.update(PATH=search_path, HOME=folder, GIT_CONFIG_NOSYSTEM="1")
    os.chdir(folder)
    identity = "git config --global user.name Dev && git config --global user.email dev@example.org"
    start = "git init -q -b main repo && cd repo && git commit -q --allow-empty -m Start"
    subprocess.run(f"{identity} && {start} && echo a > a && git add a", shell=True, check=True)
    os.chdir("repo")
    if beside:
        Path(".git/info/exclude").write_text(".env\n")
        for name in (".env", "beside.txt"):
            token = "ghp_" + hashlib.sha256(name.encode()).hexdigest()[:36].title()
            Path(name).write_text(SETTINGS.format(token))


@contextlib.contextmanager
def files_added_by(command: str) -> Iterator[None]:
    """Without them, `git add` would seem to fail, and that widens the check."""
    kept = set(Path().iterdir())
    words = (word.strip("'\"") for line in ADDED.findall(command) for word in line.split())
    for word in filter(RELATIVE_PATH.fullmatch, filter(None, words)):
        path = Path(word, "file") if word.endswith("/") else Path(word)
        if Path(path.parts[0]) not in kept:
            with contextlib.suppress(OSError):  # it is named both as a file and as a folder
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text("text\n")
    yield
    for path in set(Path().iterdir()) - kept:
        (shutil.rmtree if path.is_dir() else os.unlink)(path)


def refusals(
    commands: list[str], shell: str, *, guards: bool, beside: bool
) -> dict[str, list[str]]:
    """The rules that stop each command that is stopped."""
    found = {}
    for command in commands:
        text = PROJECT.sub(r"\1 .", command)
        if beside:  # a refusal for credit would hide whether the secret stops the command
            text = CREDIT.sub("Thanks", text)
        call = ToolCall(BASH, os.getcwd(), text, shell=shell)
        with files_added_by(command):
            causes = judge(call, guards=guards).causes
        if causes:
            found[command] = sorted({rule for rule, _ in causes})
    return found


def report(commands: list[str], refused: dict[str, list[str]], *, beside: bool) -> None:
    commits = list(filter(COMMITS.search, commands))
    credited = [text for text in commits if AI_CO_AUTHOR.search(text) and text not in refused]
    print(f"{len(commands):6} distinct commands")
    print(f"{len(commits):6} spell a commit")
    if not beside:
        print(f"{len(credited):6} of those passed with Claude's co-author line in their text")
    for rule, count in Counter(rule for rules in refused.values() for rule in rules).most_common():
        print(f"{count:6} stopped by {rule}")


def differences(before: dict[str, list[str]], now: dict[str, list[str]]) -> list[str]:
    lines = []
    for heading, these, others in (("New", now, before), ("No longer", before, now)):
        for command, rules in these.items():
            if extra := [rule for rule in rules if rule not in others.get(command, ())]:
                lines.append(f"{heading}: {', '.join(extra)}: {command[:300]!r}")
    return lines


def main() -> None:
    parser = argparse.ArgumentParser(description="Judge the commands of real transcripts.")
    parser.add_argument("clones", nargs="+", metavar="CLONE")
    parser.add_argument("--zsh", action="store_true", help="read them as zsh")
    parser.add_argument("--beside", action="store_true", help="with an untracked secret and a .env")
    parser.add_argument("--guards", action="store_true", help="with the guards on")
    parser.add_argument("--save", type=Path, metavar="FILE", help="write the refusals there")
    parser.add_argument("--against", type=Path, metavar="FILE", help="compare with saved refusals")
    args = parser.parse_args()
    texts = (text for clone in args.clones for text in transcripts(clone))
    commands = list(dict.fromkeys(command for text in texts for command in commands_in(text)))
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(os.getcwd()):
        enter_scratch_repository(folder, beside=args.beside)
        shell = "zsh" if args.zsh else "bash"
        refused = refusals(commands, shell, guards=args.guards, beside=args.beside)
    report(commands, refused, beside=args.beside)
    if args.save:
        args.save.write_text(json.dumps(refused))
    if args.against:
        print("\n".join(differences(json.loads(args.against.read_text()), refused)) or "No change.")


if __name__ == "__main__":
    main()
