"""Why each value of a text that looks like a secret is reported or dropped."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from commit_guard.checks.secrets.engine import Engine
from commit_guard.checks.secrets.judging.judge import Verdict
from commit_guard.checks.secrets.text import Candidate, Secret, Text


@dataclass(frozen=True)
class Decision:
    """Nothing here comes from the text, since a name too may be a secret.

    `cause` is an exception's name, or else "format", "place" or "model". `place` is in bytes.
    """

    place: int
    is_secret: bool
    cause: str
    reason: str
    rule: str = ""
    form: str = ""


@cache
def exceptions() -> dict[str, dict[str, Any]]:
    """The reason and the example of each exception, by its name."""
    table = files("commit_guard.checks.secrets.judging") / "exceptions.toml"
    return tomllib.loads(table.read_text(encoding="utf-8"))


def decisions(engine: Engine, text: Text) -> list[Decision]:
    """One for each value, in order. The finder that came closest to reporting it speaks."""
    text.dropped = []
    secrets = engine.secrets(text)
    by_place = {place: _excepted(place, name) for place, name in reversed(text.dropped)}
    by_place |= {each.start: _judged(text, each) for each in engine.candidates(text)}
    for secret in secrets:
        for place in range(secret.start, secret.end):
            by_place.pop(place, None)
    by_place |= {secret.start: _reported(text, secret) for secret in secrets}
    return [by_place[place] for place in sorted(by_place)]


def _reported(text: Text, secret: Secret) -> Decision:
    if isinstance(secret, Candidate):
        return _judged(text, secret)
    reason = "The value, or the text that it encodes, matches this rule."
    return Decision(secret.start, True, "format", reason, secret.rule)


def _excepted(place: int, name: str, rule: str = "", form: str = "") -> Decision:
    return Decision(place, False, name, exceptions()[name]["reason"], rule, form)


def _judged(text: Text, candidate: Candidate) -> Decision:
    place, rule, form = candidate.start, candidate.rule, candidate.form
    verdict = Verdict(text, candidate)
    if name := next(verdict.exceptions(), None):
        return _excepted(place, name, rule, form)
    if verdict.is_settled:
        reason = "Here any value is a credential, unless it is filler or a reference."
        return Decision(place, True, "place", reason, rule, form)
    score = verdict.score()
    reason = f"The value scores {score:+.1f}, and one that scores above 0 is reported."
    return Decision(place, score > 0, "model", reason, rule, form)
