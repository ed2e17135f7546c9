"""The report that people and agents read."""

from __future__ import annotations

import os

from commit_guard.report.commands import NAME, our_command

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import TextIO

    from commit_guard.core.finding import Finding, Outcome

MOST_SHOWN = 50
MANY_IN_A_FOLDER = 5
LONGEST_HELP = 1000
TEST_FOLDERS = (
    *("test", "tests", "spec", "specs", "testdata", "test-data", "test_data", "e2e", "mocks"),
    *("fixture", "fixtures", "snapshots", "cassettes", "example", "examples", "sample", "samples"),
)
BOLD_RED, BOLD, PLAIN = "\x1b[1;31m", "\x1b[1m", "\x1b[0m"


def inert(text: str) -> str:
    """One line that neither a terminal nor a CI runner will take for a command."""
    if not text.isprintable():
        text = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
    if text.lstrip().startswith("::"):
        text = text.replace("::", r"\::", 1)
    return text.replace("##[", r"##\[").replace("##vso[", r"##vso\[")


def wants_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "s")


def short_name(ref: str) -> str:
    """The name that people use for a branch or tag."""
    if ref.startswith(("refs/heads/", "refs/tags/", "refs/remotes/")):
        return ref.split("/", 2)[2]
    return ref


def render_findings(
    findings: Sequence[Finding],
    *,
    for_agent: bool = False,
    colour: bool = False,
    most: int = MOST_SHOWN,
) -> str:
    """An agent is told what to ask the user for, and never how to switch a check off."""
    blocks = [_block(finding, for_agent, colour) for finding in findings[:most]]
    if len(findings) > most:
        rest = "" if for_agent else " Use --format json to see them all."
        blocks.append(f"... and {len(findings) - most:,} more.{rest}")
    if for_agent:
        blocks.append(_what_to_ask_for(findings[:most]))
    elif advice := _folder_advice(findings):
        blocks.append(advice)
    return "\n\n".join(blocks)


def render_warnings(
    warnings: Sequence[Finding],
    *,
    for_agent: bool = False,
    colour: bool = False,
    most: int = MOST_SHOWN,
) -> str:
    heading = f"commit-guard warns of {count(len(warnings), 'finding')}, and stops nothing for it:"
    blocks = render_findings(warnings, for_agent=for_agent, colour=colour, most=most)
    return f"{heading}\n\n{blocks}"


def render_help(text: str) -> str:
    """The policy's `help`, quoted, so that no line of it passes for one of ours."""
    lines = text.strip()[:LONGEST_HELP].splitlines()
    return "\n".join(["This project's policy says:", *(f"  > {inert(line)}" for line in lines)])


def _folder_advice(findings: Sequence[Finding]) -> str:
    """How to exempt the deepest folder of tests or samples that holds most of the secrets."""
    paths = [finding.path for finding in findings if finding.path and finding.fingerprint]
    counts: dict[str, int] = {}
    for folder in paths:
        while folder := folder.rpartition("/")[0]:
            counts[folder] = counts.get(folder, 0) + 1
    crowded = [
        folder
        for folder, number in counts.items()
        if number >= max(MANY_IN_A_FOLDER, len(paths) / 2) and _is_plain_test_folder(folder)
    ]
    if not crowded:
        return ""
    folder = max(crowded, key=len)
    return (
        f"{counts[folder]:,} of these are in {folder}/. If it holds only test data, exempt it"
        f' under [allow] in .commit-guard.toml:\n    paths = ["**/{folder}/"]'
    )


def _is_plain_test_folder(folder: str) -> bool:
    """Whether it holds tests or samples, and needs no quoting in TOML or as a pattern."""
    if ".." in folder or not all(char.isalnum() or char in "/._- " for char in folder):
        return False
    return any(name.strip("_").lower() in TEST_FOLDERS for name in folder.split("/"))


def not_secret_advice(finding: Finding) -> str:
    """The way to allow a known secret, which has no fingerprint."""
    import json

    names = json.dumps(finding.variables, ensure_ascii=False)
    return f"Under [secrets] in .commit-guard.toml, set not_secret = {names}"


def _what_to_ask_for(findings: Sequence[Finding]) -> str:
    """The agent hook asks the user about each of these, and the gate refuses them otherwise."""
    lines = ["If a finding is a false alarm, ask the user to allow it."]
    ways = [
        f"{our_command()} allow {f.fingerprint} --reason WHY" for f in findings if f.fingerprint
    ]
    ways += [not_secret_advice(finding) for finding in findings if finding.variables]
    if ways:
        lines[0] += " Tell them why. Each of these needs their approval:"
        lines += [inert(f"  {way}") for way in dict.fromkeys(ways)]
    return "\n".join(lines)


def _block(finding: Finding, for_agent: bool, colour: bool) -> str:
    rule, place = inert(finding.rule), inert(finding.place)
    if colour:
        rule, place = f"{BOLD_RED}{rule}{PLAIN}", f"{BOLD}{place}{PLAIN}"
    commit = f"  (commit {finding.commit[:12]})" if finding.commit else ""
    details = _details(finding, "" if for_agent else our_command())
    return "\n    ".join([f"{rule}  {place}{commit}", *details])


def _details(finding: Finding, command: str) -> list[str]:
    """Given the `command` that runs us, they end with the way to allow the finding."""
    lines = [finding.excerpt, *finding.remedy.split("\n")]
    if command and finding.fingerprint:
        lines.append(f"A false alarm? {command} allow {finding.fingerprint}")
    elif command and finding.variables:
        lines.append(f"A false alarm? {not_secret_advice(finding)}")
    return [inert(line) for line in lines if line]


def headline(finding: Finding) -> str:
    commit = f" (commit {finding.commit[:12]})" if finding.commit else ""
    return inert(f"{finding.rule} in {finding.place}{commit}")


def explanation(finding: Finding) -> list[str]:
    """What the reports for CI services say of a finding."""
    return [headline(finding), *_details(finding, NAME)]


def summary(outcome: Outcome) -> str:
    """What was found and what was read, so that a pass over nothing shows."""
    read = []
    if outcome.commits:
        read.append(count(outcome.commits, "commit"))
    if outcome.messages > outcome.commits:
        read.append(count(outcome.messages - outcome.commits, "message"))
    if outcome.files or outcome.commits or not read:
        read += [count(outcome.files, "file"), count(outcome.lines, "line")]
    found = count(len(outcome.findings), "finding") if outcome.findings else "no findings"
    others = [count(len(outcome.warnings), "warning")] if outcome.warnings else []
    others += [f"{len(outcome.allowed):,} allowed"] if outcome.allowed else []
    aside = f" ({', '.join(others)})" if others else ""
    return f"commit-guard: {found}{aside} in {', '.join(read)}."


def render(outcome: Outcome, *, for_agent: bool = False, colour: bool = False) -> str:
    blocks = []
    if outcome.warnings:
        blocks.append(render_warnings(outcome.warnings, for_agent=for_agent, colour=colour))
    if outcome.findings:
        if outcome.warnings:
            blocks.append("These block:")
        blocks.append(render_findings(outcome.findings, for_agent=for_agent, colour=colour))
        if outcome.help:
            blocks.append(render_help(outcome.help))
    return "\n\n".join([*blocks, summary(outcome)])
