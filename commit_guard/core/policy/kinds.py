"""The kinds of value that a policy key can have: how each is checked, merged and loosened."""

from __future__ import annotations

from commit_guard.core.errors import GuardError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

BLOCK, WARN = "block", "warn"
SIZE_UNITS = {"": 1, "b": 1, "kb": 10**3, "mb": 10**6, "gb": 10**9}
SIZE_UNITS |= {"kib": 2**10, "mib": 2**20, "gib": 2**30}


def unknown_key(key: str, valid: Iterable[str]) -> GuardError:
    from commit_guard.core.spelling import suggestion

    hint = suggestion(key, valid, "The nearest valid key is")
    return GuardError(f"unknown key '{key}'.{hint or ' docs/reference.md lists the keys.'}")


class Kind:
    default: Any = None

    def parse(self, name: str, value: Any) -> Any:
        """The value as the checks use it. Raises GuardError for a wrong one."""
        raise NotImplementedError

    def is_looser(self, before: Any, after: Any) -> bool:
        raise NotImplementedError

    def merge(self, earlier: Any, later: Any) -> Any:
        return later

    def merge_without_loosening(self, earlier: Any, later: Any) -> Any:
        merged = self.merge(earlier, later)
        return earlier if self.is_looser(earlier, merged) else merged


class Switch(Kind):
    def __init__(self, default: bool, *, looser: bool) -> None:
        self.default = default
        self.looser = looser

    def parse(self, name: str, value: Any) -> Any:
        if not isinstance(value, bool):
            raise GuardError(f"'{name}' must be true or false")
        return value

    def is_looser(self, before: Any, after: Any) -> bool:
        return bool(before != after and after == self.looser)


class Choice(Kind):
    """`choices` go from the loosest to the strictest."""

    def __init__(self, default: str, choices: tuple[str, ...]) -> None:
        self.default = default
        self.choices = choices

    def parse(self, name: str, value: Any) -> Any:
        if value not in self.choices:
            raise GuardError(f"'{name}' must be one of: {', '.join(self.choices)}")
        return value

    def is_looser(self, before: Any, after: Any) -> bool:
        return self.choices.index(after) < self.choices.index(before)


class Text(Kind):
    """A requirement, or "" for none. Any other text may allow what this one would not."""

    default = ""

    def parse(self, name: str, value: Any) -> Any:
        if not isinstance(value, str):
            raise GuardError(f"'{name}' must be a string")
        return value

    def is_looser(self, before: Any, after: Any) -> bool:
        return bool(before and before != after)


class Note(Text):
    """Text that is only shown, so that changing it loosens nothing."""

    def is_looser(self, before: Any, after: Any) -> bool:
        return False


class Pattern(Text):
    def parse(self, name: str, value: Any) -> Any:
        from commit_guard.core.policy.patterns import checked_pattern

        return checked_pattern(super().parse(name, value), f"'{name}'")


class Size(Kind):
    """A limit in bytes, or 0 for none."""

    default = 0

    def parse(self, name: str, value: Any) -> Any:
        text = str(value).lower().strip()
        number = text.rstrip("kmgib")
        unit = SIZE_UNITS.get(text[len(number) :])
        if not unit or not number.strip().replace(".", "", 1).isdecimal():
            raise GuardError(f'\'{name}\' must be a size, such as "500KB", "1.5MB" or "2MiB"')
        return round(float(number) * unit)

    def is_looser(self, before: Any, after: Any) -> bool:
        return bool(before and (not after or after > before))


class Strings(Kind):
    """A list whose entries either exempt or forbid. One that starts with `!` does the opposite."""

    def __init__(self, *, exempt: bool) -> None:
        self.default = []
        self.exempt = exempt

    def parse(self, name: str, value: Any) -> Any:
        if not isinstance(value, list) or not all(isinstance(item, str) and item for item in value):
            raise GuardError(f"'{name}' must be a list of strings that are not empty")
        return value

    def is_looser(self, before: Any, after: Any) -> bool:
        gained = [item for item in after if item not in before]
        lost = [item for item in before if item not in after]
        if any(map(self._loosens, gained)) or not all(map(self._loosens, lost)):
            return True
        # The last entry that matches a path wins, so beside a `!` even order and repeats count.
        kept_before = [item for item in before if item in after]
        kept_after = [item for item in after if item in before]
        return kept_before != kept_after and any(item.startswith("!") for item in before)

    def merge(self, earlier: Any, later: Any) -> Any:
        return earlier + later

    def merge_without_loosening(self, earlier: Any, later: Any) -> Any:
        return earlier + [item for item in later if not self._loosens(item)]

    def _loosens(self, item: str) -> bool:
        return self.exempt != item.startswith("!")


class EveryList(Strings):
    """Each file's own list. Only what is on all of them is exempt."""

    def __init__(self) -> None:
        super().__init__(exempt=True)

    def is_looser(self, before: Any, after: Any) -> bool:
        return not all(any(set(new) <= set(old) for new in after) for old in before)

    def merge(self, earlier: Any, later: Any) -> Any:
        return [*earlier, later] if later else earlier

    merge_without_loosening = merge


class Tables(Kind):
    """`[[table.key]]` entries, which either exempt or forbid. entries.py checks their fields."""

    def __init__(self, *, exempt: bool) -> None:
        self.default = []
        self.exempt = exempt

    def parse(self, name: str, value: Any) -> Any:
        if not isinstance(value, list) or not all(isinstance(entry, dict) for entry in value):
            raise GuardError(f"write each of '{name}' under its own [[{name}]]")
        return value

    def is_looser(self, before: Any, after: Any) -> bool:
        if self.exempt:
            return any(entry not in before for entry in after)
        return any(entry not in after for entry in before)

    def merge(self, earlier: Any, later: Any) -> Any:
        return earlier + later


class Levels(Kind):
    """The level of each check or rule that is named."""

    def __init__(self) -> None:
        self.default = {}

    def parse(self, name: str, value: Any) -> Any:
        if not isinstance(value, dict):
            raise GuardError(f"'{name}' must be a table: write [{name}]")
        level = Choice(BLOCK, (WARN, BLOCK))
        return {key: level.parse(f"{name}.{key}", each) for key, each in value.items()}

    def is_looser(self, before: Any, after: Any) -> bool:
        if any(level == WARN and before.get(name) != WARN for name, level in after.items()):
            return True
        # A rule that is no longer named falls back to its check's level or its own default.
        return any(level == BLOCK and name not in after for name, level in before.items())

    def merge(self, earlier: Any, later: Any) -> Any:
        return earlier | later

    def merge_without_loosening(self, earlier: Any, later: Any) -> Any:
        return later | earlier | {name: BLOCK for name, level in later.items() if level == BLOCK}
