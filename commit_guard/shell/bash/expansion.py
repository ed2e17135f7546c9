"""Turning words into arguments: variables, substitutions, splitting and file name patterns."""

import os
from collections.abc import Iterator

from commit_guard.shell import syntax
from commit_guard.shell.interpreter import Input, Shell
from commit_guard.shell.patterns import LITERAL, is_pattern, matches, matching_files
from commit_guard.shell.syntax import UNKNOWN, Opaque, Parameter, Part, Text, Word, literal

# How a fragment of text is treated: left alone, matched against files, or split and then matched.
QUOTED, TYPED, EXPANDED, NEXT_WORD = range(4)
Fragment = tuple[str, int]
LONGEST_TRIMMED_VALUE = 1000
MOST_BRACE_WORDS = 2000
# In zsh, `$file:h` edits a value, `$list[1]` picks one, and `$=name` splits one.
ZSH_SUFFIXES = ("[", *(f":{letter}" for letter in "aAcefFghlPqQrstuwW&"))
ZSH_FLAGS = ("=", "~", "^", "+")


class NoMatch(Exception):
    """A pattern fits no file, and so zsh does not run the command."""


def arguments(shell: Shell, words: list[Word]) -> list[str]:
    result: list[str] = []
    for word in words:
        for variant in _without_braces(word):
            for field in _fields(shell, _fragments(shell, variant)):
                result += _files_or_text(shell, field)
    return result


def text(shell: Shell, word: Word) -> str:
    """One string, as in a here-document."""
    return "".join(text for text, _ in _fragments(shell, word))


def _as_pattern(fragments: list[Fragment]) -> str:
    return "".join(text.translate(LITERAL) if kind == QUOTED else text for text, kind in fragments)


def _without_braces(word: Word) -> list[Word]:
    """The words that `src/{a,b}.py` stands for. A sequence such as `{1..3}` is left unknown."""
    typed = [part.text if isinstance(part, Text) and not part.quoted else None for part in word]
    if not any(piece and "{" in piece for piece in typed):
        return [word]
    import re

    # Only unquoted characters are syntax. A number between NULs stands for any other part.
    line = "".join(f"\0{at}\0" if piece is None else piece for at, piece in enumerate(typed))
    variants = [re.sub(r"\{-?\w+\.\.-?\w+[-.\d]*\}", UNKNOWN, line)]
    at = 0
    while at < len(variants):
        if len(variants) > MOST_BRACE_WORDS:
            return [(Opaque(word),)]
        if group := re.search(r"\{([^{},]*,[^{}]*)\}", variants[at]):
            before, after = variants[at][: group.start()], variants[at][group.end() :]
            variants[at : at + 1] = [before + choice + after for choice in group[1].split(",")]
        else:
            at += 1
    pieces = (enumerate(variant.split("\0")) for variant in dict.fromkeys(variants))
    return [tuple(word[int(it)] if at % 2 else Text(it, False) for at, it in row) for row in pieces]


def _fragments(shell: Shell, word: Word) -> list[Fragment]:
    fragments: list[Fragment] = []
    for before, part in zip((None, *word), word, strict=False):
        if not isinstance(part, Text):
            new = _expanded(shell, part)
        elif "zsh" in shell.scope.options and _is_zsh_syntax(before, part):
            shell.unfollowed("an expansion")
            new = [] if part.text.startswith("[") else [(UNKNOWN, QUOTED)]
        elif not before and not part.quoted and part.text[:1] == "~":
            user, slash, rest = part.text.partition("/")
            home = shell.scope.value("HOME", "~") if user == "~" else user
            if user in ("~+", "~-"):
                home = shell.unfollowed(f"`{user}`")
            new = [(os.path.expanduser(home), QUOTED), (slash + rest, TYPED)]
        else:
            new = [(part.text, QUOTED if part.quoted else TYPED)]
        shell.budget.spend(len(new) / 10, characters=10 * sum(len(text) for text, _ in new))
        fragments += new
    return fragments


def _is_zsh_syntax(before: Part | None, part: Text) -> bool:
    if isinstance(before, Parameter) and before.is_bare and before.quoted == part.quoted:
        is_count = before.name == "#" and part.text[:1].isalpha()
        return is_count or part.text.startswith(ZSH_SUFFIXES)
    follows_a_dollar = isinstance(before, Text) and before.text == "$" and not before.quoted
    return follows_a_dollar and part.text.startswith(ZSH_FLAGS)


def _expanded(shell: Shell, part: Part) -> list[Fragment]:
    kind = QUOTED if part.quoted else EXPANDED
    if isinstance(part, Parameter):
        fragments = _parameter(shell, part, kind)
        if "zsh" not in shell.scope.options:
            return fragments
        # Zsh neither splits a value nor matches it against files. An empty one is still dropped.
        return [(text, QUOTED if was == EXPANDED and text else was) for text, was in fragments]
    if isinstance(part, syntax.Substitution):
        return [(shell.capture(part.body).replace("\0", "").rstrip("\n"), kind)]
    if isinstance(part, syntax.ProcessFile):
        output = shell.capture(part.body, Input(UNKNOWN) if part.is_written else None)
        if part.is_written:
            shell.write(output)
        return [(shell.files.new_pipe(output), QUOTED)]
    if isinstance(part, syntax.WindowsPath):
        inside = [(it.replace("\\", "/"), was) for it, was in _fragments(shell, part.inside)]
        return [(os.path.expanduser(it), TYPED if was == QUOTED else was) for it, was in inside]
    assert isinstance(part, Opaque)
    text(shell, part.inside)
    return [(shell.unfollowed(part.what) if part.what else UNKNOWN, QUOTED)]


def _parameter(shell: Shell, part: Parameter, kind: int) -> list[Fragment]:
    name, operator, scope = part.name, part.operator, shell.scope
    if name in scope.variables:
        shell.branches.state_matters()
    values = scope.values(name)
    every = name if name in ("@", "*") else literal(part.index)
    if "zsh" in scope.options and not every and len(values or [""]) != 1:
        every = "*" if part.quoted else "@"  # an array's name stands for all of it
    is_list = every in ("@", "*")
    if part.index and not is_list:  # any element may be meant
        text(shell, (Opaque(part.index, f"the index of `${name}`"),))
    elif values is not None and not is_list:
        values = values[:1] or None
    if operator[-1:] in ("-", "=", "+"):
        # One that we never saw is probably unset for the agent too, and its default can be checked.
        is_set = bool(values and (values != [""] or operator[0] != ":"))
        if is_set == (operator[-1] == "+"):
            return _alternative(shell, part, kind)
        if is_set and values == [UNKNOWN] and operator == ":-":
            text(shell, part.operand)  # it may be empty, and then this runs
        values = values if is_set else [""]
    if values is None:
        nothing = [] if is_list else [""]
        values = nothing if scope.is_known_unset(name) else [UNKNOWN]
    if operator == "length":
        return [(UNKNOWN, QUOTED)]
    if operator and operator[-1] not in "-=+?":
        operand = _as_pattern(_fragments(shell, part.operand))
        values = [_trimmed(shell, value, operator, operand) for value in values]
    joint = scope.separators()[:1] if every == "*" else " "
    if kind == QUOTED and every == "*":
        return [(joint.join(values), QUOTED)]
    return [piece for value in values for piece in ((joint, NEXT_WORD), (value, kind))][1:]


def _alternative(shell: Shell, part: Parameter, kind: int) -> list[Fragment]:
    operand = _fragments(shell, part.operand)
    if part.operator[-1] == "=":
        shell.scope.assign(part.name, value := "".join(text for text, _ in operand))
        return [(value, kind)]
    return [("", kind)] + [(text, kind if was == TYPED else was) for text, was in operand]


def _trimmed(shell: Shell, value: str, operator: str, operand: str) -> str:
    """The result of `${name%pattern}` or `${name#pattern}`. No other edit is followed."""
    if value == UNKNOWN:
        return UNKNOWN
    if operator[0] not in "#%" or len(value) > LONGEST_TRIMMED_VALUE or UNKNOWN in value + operand:
        return shell.unfollowed(f"`${{name{operator}...}}`")
    shell.budget.spend(len(value) / 20)
    cuts = range(len(value) + 1)
    if operator[0] == "#":
        results = [value[cut:] for cut in cuts if matches(value[:cut], operand)]
    else:
        results = [value[:cut] for cut in cuts if matches(value[cut:], operand)]
    return (min if len(operator) == 2 else max)(results, key=len, default=value)


def _fields(shell: Shell, fragments: list[Fragment]) -> Iterator[list[Fragment]]:
    """Split what was expanded, at each character of $IFS."""
    separators = dict.fromkeys(map(ord, shell.scope.separators()), "\0")
    field: list[Fragment] = []
    for text, kind in fragments:
        pieces = text.translate(separators).split("\0") if kind == EXPANDED else [text]
        shell.budget.spend((len(pieces) - 1) / 4)
        for at, piece in enumerate(["", ""] if kind == NEXT_WORD else pieces):
            if at and field:
                yield field
                field = []
            if piece or kind == QUOTED:
                field.append((piece, kind))
    if field:
        yield field


def _files_or_text(shell: Shell, field: list[Fragment]) -> list[str]:
    whole, options = "".join(text for text, _ in field), shell.scope.options
    matched = (TYPED,) if "zsh" in options else (TYPED, EXPANDED)
    if "noglob" in options or not is_pattern("".join(t for t, kind in field if kind in matched)):
        return [whole]
    if found := matching_files(shell, _as_pattern(field)):
        return found
    is_certain = not (shell.files.unknown_writer or UNKNOWN in whole + shell.scope.cwd)
    if "nullglob" in options and is_certain:
        return []
    if "zsh" in options:
        shell.doubt(f"`{whole}` seems to match no file, which is an error in zsh")
        if is_certain:
            raise NoMatch
    return [whole]
