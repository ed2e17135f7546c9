"""What grep, sed and cut print for one line, in their plain forms.

Prediction uses this to follow text through a pipeline, and the guards to see whether a secret
would come out of one. The patterns come from the command, so matching has a time limit.
"""

from collections.abc import Callable

import regex

from commit_guard.shell.options import Options

# The lines that are printed for one line. It may raise TimeoutError.
LineFilter = Callable[[str], list[str]]

SECONDS_FOR_A_LINE = 0.2
SED_COMMAND = (
    r"[\s;]*(?:/(?P<address>(?:\\.|[^\\/])+)/(?P<any_case>I?))? *(?:(?P<action>[dp])"
    r"|s(?P<mark>[^\w\s\\])(?P<old>(?:\\.|(?!(?P=mark))[^\\])+)(?P=mark)"
    r"(?P<new>(?:\\.|(?!(?P=mark))[^\\])*)(?P=mark)(?P<flags>[gpiI]*)) *(?:[;\n]|\Z)"
)


def line_filter(program: str, options: Options, scripts: list[str]) -> LineFilter | None:
    """The filter that a call amounts to, or None if we do not follow it."""
    try:
        if program == "cut":
            return _cut(options)
        if program.endswith("sed"):
            return _sed(options, "\n".join(scripts).rstrip("; \n"))
        return _grep(program, options, "\n".join(scripts).split("\n"))
    except (regex.error, ValueError):
        return None


def _compiled(pattern: str, *, is_basic: bool, any_case: bool) -> regex.Pattern[str]:
    def translated(found: regex.Match[str]) -> str:
        sign = found[0][-1]
        if sign in "<>":
            return r"\b"
        if is_basic and sign in "|+?(){}":  # there, the backslash gives these their meaning
            return sign if found[0] != sign else f"\\{sign}"
        return found[0]

    source = regex.sub(r"\\.|[|+?(){}]", translated, pattern)
    return regex.compile(source, regex.POSIX | (regex.IGNORECASE if any_case else 0))


def _grep(program: str, options: Options, sources: list[str]) -> LineFilter:
    is_basic = program.endswith("grep") and program != "egrep" and "extended" not in options
    if "fixed-strings" in options or program == "fgrep":
        sources, is_basic = [regex.escape(source) for source in sources], False
    start, end = "", ""
    if "line-regexp" in options:
        start, end = "^", "$"
    elif "word-regexp" in options:
        start, end = r"(?<!\w)", r"(?!\w)"
    typed = [_compiled(it, is_basic=is_basic, any_case="ignore-case" in options) for it in sources]
    patterns = [regex.compile(f"{start}(?:{it.pattern}){end}", it.flags) for it in typed]

    def grep(line: str) -> list[str]:
        found = [
            it[0] for each in patterns for it in each.finditer(line, timeout=SECONDS_FOR_A_LINE)
        ]
        if "invert-match" in options:
            return [] if found else [line]
        if "only-matching" in options:
            return found
        return [line] if found else []

    return grep


def _sed(options: Options, script: str) -> LineFilter | None:
    """The commands `d`, `p` and `s`, for all lines or for those that match a pattern."""
    commands = list(regex.finditer(SED_COMMAND, script))
    if options.unknown or "".join(command[0] for command in commands) != script:
        return None

    def pattern(source: str | None, flags: str | None) -> regex.Pattern[str]:
        any_case = "i" in (flags or "").lower()
        return _compiled(source or "", is_basic="extended" not in options, any_case=any_case)

    steps = [
        (each, pattern(each["address"], each["any_case"]), pattern(each["old"], each["flags"]))
        for each in commands
    ]

    def sed(line: str) -> list[str]:
        printed: list[str] = []
        for command, address, old in steps:
            if not address.search(line, timeout=SECONDS_FOR_A_LINE):
                continue
            if command["action"] == "d":
                return printed
            changes = 0
            if command["mark"]:
                most, new = 0 if "g" in command["flags"] else 1, _replacement(command["new"])
                line, changes = old.subn(new, line, most, timeout=SECONDS_FOR_A_LINE)
            if command["action"] == "p" or (changes and "p" in command["flags"]):
                printed.append(line)
        return printed if "silent" in options else [*printed, line]

    return sed


def _replacement(template: str) -> Callable[[regex.Match[str]], str]:
    def replace(found: regex.Match[str]) -> str:
        values = {f"\\{number}": text for number, text in enumerate([found[0], *found.groups("")])}
        values |= {"&": found[0], "\\n": "\n", "\\t": "\t"}
        return regex.sub(r"&|\\.", lambda part: values.get(part[0], part[0][-1]), template)

    return replace


def _cut(options: Options) -> LineFilter | None:
    delimiter = options.value("delimiter") or "\t"
    ranges = []
    for item in (options.value("fields") or options.value("characters") or "").split(","):
        start, dash, end = item.partition("-")
        last = end if dash else start
        ranges.append(slice(int(start or 1) - 1, int(last) if last else None))

    def cut(line: str) -> list[str]:
        if "fields" not in options:
            return ["".join(line[each] for each in ranges)]
        if delimiter not in line:
            return [] if "only-delimited" in options else [line]
        return [delimiter.join(field for each in ranges for field in line.split(delimiter)[each])]

    return None if options.unknown else cut
