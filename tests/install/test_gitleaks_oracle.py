"""After `init`, a team's rules and allow lists give the verdicts that real gitleaks gives.

To try other configs too, put them in the folder that COMMIT_GUARD_TEST_GITLEAKS_CONFIGS names.
"""

import json
import os
import random
import re
import shutil
import string
from pathlib import Path

import pytest
from support import TOKEN

from commit_guard.core.policy import Folder
from commit_guard.core.policy.patterns import checked_pattern
from commit_guard.install.adoption import gitleaks

CONFIGS = [Path(__file__).parent / "data/gitleaks.toml"]
if folder := os.environ.get("COMMIT_GUARD_TEST_GITLEAKS_CONFIGS"):
    CONFIGS += sorted(Path(folder).glob("*.toml"))
CHARACTERS = string.ascii_letters + string.digits + string.punctuation + " "
PLAIN = string.ascii_letters + string.digits
POSIX_CLASSES = {"alnum": PLAIN, "alpha": string.ascii_letters, "digit": "0-9", "xdigit": "0-9a-f"}


def sample(pattern, rng):
    """A random text that follows the pattern, apart from its anchors."""

    def spell(nodes):
        return "".join(spell_one(kind.name, value) for kind, value in nodes)

    def spell_one(kind, value):
        if kind == "LITERAL":
            return chr(value)
        if kind == "BRANCH":
            return spell(rng.choice(value[1]))
        if kind == "SUBPATTERN":
            return spell(value[3])
        if kind == "ASSERT":
            return spell(value[1])
        if kind.endswith("_REPEAT"):
            times = rng.randint(value[0], min(value[1], value[0] + 6))
            return "".join(spell(value[2]) for _ in range(times))
        if kind in ("IN", "NOT_LITERAL", "ANY"):
            node = re._parser.SubPattern(re._parser.State(), [(getattr(re._parser, kind), value)])
            fits = re._compiler.compile(node).fullmatch
            return rng.choice([*filter(fits, PLAIN)] or [*filter(fits, CHARACTERS)] or ["\n"])
        return ""

    plain = re.sub(r"\(\?[aims]+\)|\\z", "", checked_pattern(pattern, "a pattern"))
    plain = re.sub(r"\[:(\w+):\]", lambda found: POSIX_CLASSES[found[1]], plain)
    return spell(re._parser.parse(plain))


def cases(translation, rng):
    """Files of one line each: matches of every rule, in plain and in allowed places and company."""
    lines = [f"token {TOKEN}"]
    for rule in translation.rules:
        for _ in range(4):
            line = " ".join([*rule.get("keywords", [])[:1], sample(rule["pattern"], rng)])
            lines.append(line)
            yield sample(rule.get("path_pattern", r"src/\w{9}\.txt"), rng), line
    for entry in translation.allowances:
        for line in [lines[0], *rng.sample(lines, min(len(lines), 6))]:
            for pattern in entry.get("path_patterns", ["x"]):
                extra = sample(rng.choice(entry.get("line_patterns", [""])), rng)
                yield sample(pattern, rng), rng.choice([line, f"{line} {extra}"])
            for pattern in [*entry.get("value_patterns", []), *entry.get("stopwords", [])[:9]]:
                text = sample(pattern if "value_patterns" in entry else re.escape(pattern), rng)
                at = rng.choice([line.rfind(" ") + 1, max(0, len(line) - len(text))])
                yield "x", line[:at] + text + line[at + len(text) :]
    yield "x", lines[0]


def write_cases(repo, translation):
    """A path that is taken gets a folder before it or a file below it, so anchors meet both."""
    rng, written = random.Random(0), {}
    for number, (name, line) in enumerate(cases(translation, rng)):
        name = "/".join(part for part in name.split("/") if part.strip("."))
        path = rng.choice([name, f"{name}/f{number}", f"d{number}/{name}"]).strip("/")
        if not path or path.split("/")[0].startswith((".git", ".commit")) or "/.git" in path:
            continue
        try:
            if not (repo.cwd / path).exists():
                repo.write(path, f"{line}\n")
                written[path] = line
        except (FileExistsError, NotADirectoryError):
            continue
    return written


@pytest.mark.registry
@pytest.mark.skipif(not shutil.which("gitleaks"), reason="gitleaks is not on PATH")
@pytest.mark.parametrize("config", CONFIGS, ids=lambda path: path.stem)
def test_the_verdicts_agree(repo, config):
    repo.write(".gitleaks.toml", config.read_bytes())
    repo.must("git add -A; git commit -qm Config; commit-guard init; git commit -qm Adopt")
    translation = gitleaks.translate(Folder(str(repo.cwd)))
    written = write_cases(repo, translation)
    repo.must("git add -Af; gitleaks git --staged --exit-code 0 -f json -r ../theirs.json")
    theirs = {(f["File"], f["RuleID"]) for f in json.loads((repo.root / "theirs.json").read_text())}
    ours = {(f["path"], f["rule"]) for f in repo.report("check")["findings"]}

    # Each tool's own rules differ, but both know GitHub's token.
    carried = {rule["id"] for rule in translation.rules}
    tokens = {path for path, line in written.items() if TOKEN in line}
    if any("default rules" in note for note in translation.left):
        tokens = set()

    def only_in(found, other):
        reported = dict(other)
        return {
            path: f"{rule}  {path!r}  {written[path]!r}"
            for path, rule in found
            if (rule in carried or path in tokens) and path not in reported
        }

    missed, extra = only_in(theirs, ours), only_in(ours, theirs)
    print(f"{len(written)} files, {len(dict(theirs))} reported by gitleaks,", end=" ")
    print(f"{len(missed)} missed, {len(extra)} extra")
    assert not missed, "\n".join([*sorted(missed.values()), "Extra:", *sorted(extra.values())])
    assert not extra, "\n".join(sorted(extra.values()))
    assert ours or config != CONFIGS[0]
