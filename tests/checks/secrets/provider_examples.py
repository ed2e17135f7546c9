"""Credentials that were never issued, built at run time from provider_examples.txt.

Each line there is a rule's id and a template, in which:

    {h32}     is 32 random characters of the alphabet `h` below, and {uuid} a random UUID
    <a|b>     gives one example with `a` and one with `b`
    [text]    is context: the rule needs it, but it is no part of the secret
    !         at the start marks a look-alike, such as a public key, that the rule must pass

A line with `@` in place of a template names what confirms the format: see docs/providers.md.
"""

import itertools
import random
import re
import uuid
from pathlib import Path
from string import ascii_letters, ascii_lowercase, ascii_uppercase, digits
from typing import NamedTuple

ALPHABETS = {
    "a": ascii_letters + digits,
    "b": ascii_letters + digits + "+/",
    "u": ascii_letters + digits + "-_",
    "d": digits,
    "h": digits + "abcdef",
    "H": digits + "ABCDEF",
    "l": ascii_lowercase + digits,
    "L": ascii_letters,
    "U": ascii_uppercase + digits,
    "w": ascii_lowercase,
    "z": ascii_lowercase + "234567",
    "Z": ascii_uppercase + "234567",
}
FIELD = re.compile(r"\{(\w)(\d+)\}|\{uuid\}")
WORDS = "ReplaceThisWithTheValueFromYourAccountSettingsPageBeforeRunningTheServer"


class Example(NamedTuple):
    text: str
    secret: str


def _choices(template):
    parts = re.split(r"<(.*?)>", template)
    options = [part.split("|") if index % 2 else [part] for index, part in enumerate(parts)]
    return ["".join(chosen) for chosen in itertools.product(*options)]


def _read():
    secrets, look_alikes, sources = {}, {}, {}
    for line in Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("#"):
            rule, template = line.split(maxsplit=1)
            if template.startswith("@"):
                sources[rule] = template.removeprefix("@ ")
                continue
            table = look_alikes if template.startswith("!") else secrets
            table.setdefault(rule, []).extend(_choices(template.removeprefix("!")))
    return secrets, look_alikes, sources


SECRETS, LOOK_ALIKES, SOURCES = _read()


def _build(template, fill):
    text = FIELD.sub(fill, template)
    return Example(re.sub(r"[][]", "", text), re.sub(r"\[.*?\]", "", text))


def _length(field):
    return int(field[2] or 36)


def issued(template, seed=0):
    """As the provider would issue it."""
    generator = random.Random(f"{template}/{seed}")

    def fill(field):
        if not field[1]:
            return str(uuid.UUID(int=generator.getrandbits(128), version=4))
        return "".join(generator.choices(ALPHABETS[field[1]], k=_length(field)))

    return _build(template, fill)


def abridged(template):
    """As a dashboard shows it: only the start of each random part."""
    return _build(template, lambda field: issued(field[0]).text[:4])


def blanked(template, character):
    """As docs show it: the right length, but one character throughout."""
    return _build(template, lambda field: re.sub(r"[^-]", character, issued(field[0]).text))


def worded(template):
    """An identifier or a placeholder of the right length."""
    return _build(template, lambda field: (WORDS * 30)[: _length(field)])
