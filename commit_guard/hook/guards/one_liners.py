"""A look at a short program in Python, JavaScript, Ruby, Perl or PHP. This is no parser.

Strings and comments are set aside first, so that code which only mentions a thing is not taken
for code that does it.
"""

import re
import shlex
from collections.abc import Iterator

from commit_guard.shell.command import Command
from commit_guard.shell.syntax import UNKNOWN

STRING = (
    r'''(?P<prefix>\b[fFrRbB]{1,2})?(?P<quote>"""|\'\'\'|["'`])'''
    r"(?P<body>(?:\\.|[^\\])*?)(?:(?P=quote)|\Z)"
)
JAVASCRIPT = ("node", "bun", "deno")
HOME = r"""Path\.home\(\)|homedir\(\)|Dir\.home"""
HOME_VARIABLES = ("HOME", "USERPROFILE")

# Each takes a path first, or is a method of one.
READING = (
    r"readFile|readFileSync|readTextFile|readTextFileSync|createReadStream|file_get_contents"
    r"|readfile|dotenv_values|parse_ini_file|read_text|read_bytes|read_file|read_csv|file|read"
    r"|(?:File|IO)\.(?:read|readlines|binread|foreach)"
)
WRITING = (
    r"(?:write|append)(?:Text)?File(?:Sync)?|createWriteStream|file_put_contents|write_text"
    r"|write_bytes|set_key|(?:File|IO|Bun)\.write"
)
REMOVING = r"os\.remove|unlink|unlinkSync|rmtree|rmSync|rm_rf|rm_r|remove_tree|File\.delete"
COPYING = r"shutil\.(?:copy|copy2|copyfile)|copyFile|copyFileSync|FileUtils\.cp"
MOVING = r"os\.(?:rename|replace)|shutil\.move|renameSync|File\.rename|FileUtils\.mv"
STARTING = r"system|popen|shell_exec|passthru|execSync|getoutput|subprocess\.\w+"
WRITING_MODE = r"[wax]\w?\+?|r\w?\+|>+.*"
METHODS = ("read_text", "read_bytes", "write_text", "write_bytes", "unlink", "open")
# A call of one of NAMES, and its arguments. A group is anything in brackets.
ARGUMENTS = r"\s*(?:(?P<argument>(?:[^,;\n()\[\]{}]++|(?&group))+)(?:,\s*|(?![^\n;)\]])))*"
GROUP = r"(?(DEFINE)(?P<group>[(\[{](?:[^()\[\]{}]++|(?&group))*[)\]}]))"
CALL = r'(?<![\w.])(?P<owner>(?:\w++|(?&group)|\.)*?\.)??(?P<name>NAMES)\b *(?:\(|(?=["$\w]))'

# How the languages name the whole environment, and give it another name.
ENVIRONMENT = (
    r"""\w*\.environb?\b|(?:\bprocess|\bBun|\bDeno|\))\.env\b(?:\.toObject\(\))?|%?(?<![$\w])ENV\b"""
    r"|\$_ENV\b|\$_SERVER\b|\bgetenv\( *\)|\bphpinfo\("
)
ALIAS = r"from os import .*\b(?:environ as (\w+)|(environ))\b|\{ *(env) *\} *= *process\b(?!\.)"
ASSIGNMENT = r"\s*(?:\w+ )?([$%]?\w+)(?:\[\w+\])? *=[^=]"
# What follows it, or comes before it, in code that takes one value, or only the names.
NARROWED_AFTER = (
    r"\s*(?:\[|\??\.(?!(?:items|values|copy|each|each_pair|each_value|map|select|filter|sort|to_h"
    r"|to_a|to_hash|to_json|inspect|_data|__\w+__)\b)\w)"
)
NARROWED_BEFORE = (
    r"(?:\bin|\bkeys|\blen|\bsorted|\blist|\bimport|[(,] *env *=.*|\benv *:.*|\} *=)[ (]*$"
)
PRINTING = (
    r"\b(?:print|pprint|printf|print_r|puts|pp|p(?= +[A-Za-z]|\()|say|echo|var_dump|var_export"
    r"|Dumper|phpinfo|write|dump|console\.\w+)\b"
)
LOOP = r"\b(?:for|foreach|forEach|map|each)\b"
LOOK_UP = r"\b(?:\w+\.)?(?:environ|env|ENV|getenv)(?:[\[{(]|\.get\() *\$?\w+[\]})]"
# One variable, whose name is a string or a word.
ONE_VALUE = (
    r"(?:environ(?:\.get\(|\[)|getenv\(|\.env(?:\.get\(|\[|\.)|ENV(?:\.fetch\(|\[|\{))"
    r"""("\d+"|\w+)(?:, *"\d+")?[\])}]?"""
)


class OneLiner:
    """A script. In `code`, `"N"` stands for the Nth of `strings`, before what it interpolates."""

    def __init__(self, command: Command) -> None:
        self.language = command.name.rstrip("0123456789.").replace("nodejs", "node")
        has_print_option = not {"-p", "-pe", "--print"}.isdisjoint(command.argv)
        self.prints_result = has_print_option and self.language in JAVASCRIPT
        self.strings: list[str] = []
        self.backquoted: list[str] = []
        comment = r"//[^\n]*" if self.language in JAVASCRIPT else r"(?<![$\w])#[^\n]*"
        self.code = re.sub(f"(?s){STRING}|{comment}", self._set_aside, command.code or "")
        assignments = re.findall(r"(?m)(?<![\w.(,])(\$?\w+) *= *([^=;\n][^;\n]*)", self.code)
        self.values: dict[str, str] = dict(assignments)

    def _set_aside(self, found: re.Match[str]) -> str:
        if not found["quote"]:
            return ""
        self.strings.append(found["body"].replace("\\\\", "\\"))
        if found["quote"] == "`" and self.language not in JAVASCRIPT:
            self.backquoted.append(found["body"])
        mark = f'"{len(self.strings) - 1}"'
        if "f" in (found["prefix"] or "").lower():
            opener = r"\{"
        elif found["quote"] == "`" or (self.language == "ruby" and found["quote"] == '"'):
            opener = r"[$#]\{"
        elif self.language in ("perl", "php") and found["quote"] == '"':
            return " ".join([mark, *re.findall(r"\$\w+(?:[{\[]\$?\w+[}\]])?", found["body"])])
        else:
            return mark
        inside = re.findall(opener + r"([^{}]*)\}", found["body"])
        return " ".join([mark, *(re.sub(STRING, self._set_aside, code) for code in inside)])

    def strings_in(self, code: str) -> list[str]:
        return [self.strings[int(number)] for number in re.findall(r'"(\d+)"', code)]

    def calls(self, names: str) -> Iterator[list[str]]:
        """The arguments of each call. A method of a path gets that path as its first."""
        import regex  # slow to load, but it can match nested brackets

        pattern = CALL.replace("NAMES", names) + ARGUMENTS + GROUP
        has_a_call = re.search(rf"\b(?:{names})\b", self.code)
        for found in regex.finditer(pattern, self.code, overlapped=True) if has_a_call else ():
            owner = (found["owner"] or "").removesuffix(".")
            is_of_a_path = found["name"] in METHODS and '"' in owner + self.values.get(owner, "")
            arguments = found.captures("argument")
            yield [owner, *arguments] if is_of_a_path else arguments or [""]

    def path(self, code: str) -> str:
        """The path that an expression is likely to give."""
        code = re.sub(r"(?<![\w.])\$?\w+", lambda name: self.values.get(name[0], name[0]), code)
        names = ["~"] if re.search(HOME, code) else []
        names += ("~" if name in HOME_VARIABLES else name for name in self.strings_in(code))
        if names and re.match(r'\s*(?:[\w.]+\()*\(?\$?[\w.]+ *[,/+.] *"', code):
            names.insert(0, UNKNOWN)
        return "/".join(names)

    def files(self) -> tuple[list[str], list[str], list[str]]:
        """What it reads, writes and removes."""
        reads, writes, removes = (
            [self.path(arguments[0]) for arguments in self.calls(names)]
            for names in (f"{READING}|{COPYING}", WRITING, REMOVING)
        )
        writes += [self.path(arguments[-1]) for arguments in self.calls(f"{COPYING}|{MOVING}")]
        for arguments in self.calls("open|fopen|openSync"):
            path, mode = self._opened(arguments)
            if re.fullmatch(WRITING_MODE, mode):
                writes.append(path)
            else:
                reads.append(path)
        return [*filter(None, reads)], [*filter(None, writes)], [*filter(None, removes)]

    def _opened(self, arguments: list[str]) -> tuple[str, str]:
        if self.language == "perl":  # a handle, then the mode, then the path or both in one
            text = "".join(self.strings_in(",".join(arguments)))
            return text.lstrip("<>+ "), text
        return self.path(arguments[0]), "".join(self.strings_in("".join(arguments[1:2])))

    def shell_lines(self) -> Iterator[str]:
        yield from self.backquoted
        for first, *_ in self.calls(STARTING):
            words = self.strings_in(first)
            if first.lstrip().startswith("["):
                # An item that is no plain string is not known.
                items = first.strip()[1:-1].split(",")
                yield shlex.join(self._plain(item) or UNKNOWN for item in items if item.strip())
            elif words:
                yield self._plain(first) or UNKNOWN.join([*words, ""])

    def _plain(self, code: str) -> str:
        return self.strings_in(code)[0] if re.fullmatch(r'\s*"\d+"\s*', code) else ""

    def prints_environment(self) -> bool:
        """Whether it prints or goes through all values. Passing them on is ordinary work."""
        code = re.sub(r'\["(\d+)"\]', self._as_attribute, self.code)
        if not (self.prints_result or re.search(PRINTING, code)):
            return False
        names = ENVIRONMENT
        # A line that ends in a bracket or a comma goes on in the next.
        for statement in re.split(r"[;\n]", re.sub(r"(?<=[(\[,])\s*\n", "", code)):
            is_loop = re.search(LOOP, statement) and re.search(names, statement)
            takes_each_value = is_loop and re.search(LOOK_UP, code)
            holder = re.search(ALIAS, statement)
            if not holder and (takes_each_value or _uses_whole(statement, names)):
                holder = re.match(ASSIGNMENT, statement)
                prints = self.prints_result or re.search(PRINTING, statement)
                if not holder and (is_loop or prints):
                    return True
            if holder:
                names += rf"|(?<![\w.]){re.escape(''.join(holder.groups('')))}\b(?! *=)"
        return False

    def _as_attribute(self, key: re.Match[str]) -> str:
        return ".env" if self.strings_in(key[0]) == ["env"] else key[0]

    def variables_printed(self) -> list[str]:
        """The variables whose value goes whole to a printing call. `bool(...)` hides one."""
        start = rf"(?:{PRINTING})[ (]*(?:\"\d+\"[ ,+.]*)?"
        if self.prints_result:
            start = rf"(?:{start}|^)"
        code = re.sub(r"\bos\.", "", self.code)
        found = re.findall(rf"(?m){start}\$?\w*{ONE_VALUE}(?= *(?:[),;]|$))", code)
        return ["".join(self.strings_in(name)) or name for name in found]


def _uses_whole(statement: str, names: str) -> bool:
    for found in re.finditer(names, statement):
        before, after = statement[: found.start()][-200:], statement[found.end() :]
        takes_values = re.match(r"\.(?:items|values)\b", after)
        takes_names = re.search(NARROWED_BEFORE, before) and not takes_values
        if not (takes_names or re.match(NARROWED_AFTER, after)):
            return True
    return False
