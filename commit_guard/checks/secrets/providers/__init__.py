"""The credential formats that providers have published. rules.txt holds and explains them."""

import os

_RULES_FILE = os.path.join(os.path.dirname(__file__), "rules.txt")
_UUID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_OPENERS = " \t\n\"'`=:>("
# A keyword with one of these in braces stands for one keyword with each of its characters.
_CHARACTERS = {
    "start": _OPENERS + ",",
    "start!": _OPENERS,
    "hex": "0123456789abcdef",
    "digit": "0123456789",
    "space": " ",
}


class Rule:
    __slots__ = ("id", "provider", "keywords", "pattern", "remedy", "anchored", "run_length")

    def __init__(
        self, id: str, provider: str, keywords: tuple[str, ...], pattern: str, remedy: str
    ) -> None:
        self.id = id
        self.provider = provider
        self.keywords = keywords
        self.pattern = pattern
        self.remedy = remedy
        self.anchored = False
        self.run_length = 0

    def advice(self) -> str:
        return f"Its owner can {self.remedy[0].lower()}{self.remedy[1:]}"


def _read_rules() -> list[Rule]:
    """Every commit reads the table, and a TOML parser would take ten times as long."""
    with open(_RULES_FILE, encoding="utf-8") as file:
        lines = [line for line in file.read().split("\n") if line and line[0] != "#"]
    rules: list[Rule] = []
    for line in lines:
        field, value = line.split(maxsplit=1)
        if field == "rule":
            rule_id, provider = value.split(maxsplit=1)
            rules.append(rule := Rule(rule_id, provider, (), "", ""))
        elif field == "keywords":
            rule.keywords += _keywords(value)
        elif field in ("pattern", "anchored"):
            rule.pattern += value.replace("{uuid}", _UUID)
            rule.anchored = field == "anchored"
        elif field == "run":
            rule.run_length = int(value)
        elif field == "remedy":
            rule.remedy = value
        else:
            raise ValueError(f"{_RULES_FILE} has an unknown field: {field}")
    return rules


def _keywords(line: str) -> tuple[str, ...]:
    keywords = []
    for word in line.split():
        if "{" in word:
            before, characters, after = word.replace("}", "{").split("{")
            keywords += [before + character + after for character in _CHARACTERS[characters]]
        else:
            keywords.append(word)
    return tuple(keywords)


RULES = _read_rules()
