"""Show what the agent hook makes of a shell command, without running it.

examples:
  commit-guard explain 'git add . && git commit -m "Add settings"'
  commit-guard explain --guards 'cat .env'

exit status: 0 if the command would pass, 1 if it would be refused or need approval
"""

import os
import shlex
from argparse import ArgumentParser, Namespace

from commit_guard.cli import CLEAN, FINDINGS
from commit_guard.core.verdict import BASH, PASS, POWERSHELL, ToolCall
from commit_guard.hook.inspection import Inspection
from commit_guard.hook.inspection.command_secrets import CommandSecrets
from commit_guard.hook.predict.prediction import Prediction
from commit_guard.report.text import inert
from commit_guard.shell.command import Command
from commit_guard.shell.syntax import UNKNOWN

MOST_LINES = 100


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("command", metavar="COMMAND", help="the whole command, quoted")
    parser.add_argument("--powershell", action="store_true", help="read it as PowerShell")
    parser.add_argument("--zsh", action="store_true", help="read it as zsh")
    parser.add_argument("--guards", action="store_true", help="also run the opt-in guards")


def run(args: Namespace) -> int:
    kind = POWERSHELL if args.powershell else BASH
    call = ToolCall(kind, os.getcwd(), args.command, shell="zsh" if args.zsh else kind)
    sections: list[tuple[str, list[str]]] = []

    def watch(prediction: Prediction) -> None:
        sections.append(_section(prediction))

    inspection = Inspection(call, guards=args.guards, watcher=watch)
    verdict = inspection.run()
    secrets = CommandSecrets(call, inspection.policies()[0])
    steps = [_step(it, secrets) for it in inspection.commands if it.argv or it.writes]
    sections.insert(0, ("Steps", list(dict.fromkeys(steps))))
    if inspection.doubt:
        sections.append(("In doubt, so all that it could commit was checked", [inspection.doubt]))
    if left := [finding for it in inspection.assessments for finding in it.left_to_gate]:
        places = [f"{finding.rule}  {finding.place}" for finding in left]
        sections.append(("Left to the gate, because it rests on a guess", places))
    for title, lines in sections:
        _print(title, lines, secrets)
    if not inspection.predictions and verdict.decision == PASS:
        print("Nothing is seen to be committed.\n")
    print(f"Verdict: {verdict.decision}")
    if told := verdict.reason or verdict.notice:
        print(f"\n{secrets.mask_named(told)}")
    return CLEAN if verdict.decision == PASS else FINDINGS


def _step(command: Command, secrets: CommandSecrets) -> str:
    # Quoting may split a secret, so it is masked first.
    words = [shlex.quote(secrets.mask(word)) for word in command.argv]
    folder = "" if command.cwd == os.getcwd() else f"  (in {command.cwd})"
    writes = "".join(f"  (writes {path})" for path in command.writes)
    return " ".join(words) + folder + writes


def _section(prediction: Prediction) -> tuple[str, list[str]]:
    repository, lines = prediction.repository, []
    if repository:
        remark = "  (made by the command)" if prediction.is_new_repository else ""
        lines.append(f"repository: {prediction.top or repository.git_dir}{remark}")
    lines += [f"file: {status} {path}" for path, status in prediction.files.items()]
    for change in prediction.changes():
        message = (change.message or "").rstrip("\n").split("\n")
        if change.commit:
            lines.append(f"commit: {change.commit[:12]} {message[0]}")
            continue
        if change.author:
            lines.append(f"author: {change.author}")
        lines += [f"{change.message_name}:", *(f"  {line}" for line in message)]
    if prediction.guess:
        lines.append(f"a guess: {prediction.guess}")
    return prediction.action.capitalize(), lines


def _print(title: str, lines: list[str], secrets: CommandSecrets) -> None:
    print(title)
    for line in lines[:MOST_LINES]:
        print("  " + inert(secrets.mask(line).replace(UNKNOWN, "<unknown>")).rstrip())
    if len(lines) > MOST_LINES:
        print(f"  ... and {len(lines) - MOST_LINES:,} more")
    print()
