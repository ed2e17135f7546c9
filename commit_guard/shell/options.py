"""Reading options as git and GNU tools do: bundled, abbreviated, negated, and in any order."""

from collections.abc import Sequence


class Options:
    """The arguments of one command, read by `known`: a list such as `a|all m|message= S|sign?`.

    `=` marks an option that takes a value, and `?` one whose value, if any, is attached. Options
    are stored under their last name. One that is not known counts as a flag. With `in_order`, the
    first operand ends the options, as for a wrapper.
    """

    def __init__(self, known: str, arguments: Sequence[str], *, in_order: bool = False) -> None:
        self._known: dict[str, tuple[str, str]] = {}
        for entry in known.split():
            names = entry.rstrip("=?").split("|")
            takes = entry[-1] if entry[-1] in "=?" else ""
            self._known.update(dict.fromkeys(names, (names[-1], takes)))
        self.given: dict[str, list[str]] = {}
        self.negated: set[str] = set()
        self.unknown: list[str] = []
        self.operands: list[str] = []
        # How many operands came before `--`, if it was there.
        self.dashes_at: int | None = None
        self._rest = list(reversed(arguments))
        while self._rest:
            argument = self._rest.pop()
            if argument in ("--", "--end-of-options"):
                self.dashes_at = len(self.operands)
                break
            if argument.startswith("--"):
                self._long(argument[2:])
            elif argument.startswith("-") and argument[1:2].strip():  # `- an item` is text
                self._short(argument[1:])
            else:
                self.operands.append(argument)
                if in_order:
                    break
        self.operands += reversed(self._rest)

    def __contains__(self, name: str) -> bool:
        return name in self.given

    def any(self, names: str) -> bool:
        return not self.given.keys().isdisjoint(names.split())

    def values(self, name: str) -> list[str]:
        return self.given.get(name, [])

    def value(self, name: str) -> str | None:
        return self.given[name][-1] if name in self.given else None

    def _long(self, argument: str) -> None:
        typed, equals, value = argument.partition("=")
        longs = [name for name in self._known if len(name) > 1]
        spellings = [*longs, *(f"no-{name}" for name in longs)]
        fitting = [typed] if typed in spellings else [n for n in spellings if n.startswith(typed)]
        if not fitting:
            self.unknown.append(f"--{argument}")
        elif fitting[0] in self._known:
            self._store(*self._known[fitting[0]], value if equals else None)
        else:
            name = self._known[fitting[0].removeprefix("no-")][0]
            self.given.pop(name, None)
            self.negated.add(name)

    def _short(self, letters: str) -> None:
        for at, letter in enumerate(letters):
            if letter not in self._known:
                self.unknown.append(f"-{letter}")
                continue
            name, takes = self._known[letter]
            self._store(name, takes, (letters[at + 1 :] or None) if takes else None)
            if takes:
                return

    def _store(self, name: str, takes: str, value: str | None) -> None:
        if value is None and takes == "=" and self._rest:
            value = self._rest.pop()
        self.given.setdefault(name, []).append(value or "")
        self.negated.discard(name)
        if name.startswith("no-"):
            self.given.pop(name[3:], None)
        else:
            self.given.pop(f"no-{name}", None)
