"""Which of a command's arguments are files whose content it shows, copies or sends.

A search or a filter counts as reading a file only if a secret would come out.
"""

import os
import re
from itertools import pairwise

from commit_guard.hook.guards import transfers
from commit_guard.hook.guards.paths import files_below, word_set
from commit_guard.hook.guards.secret_files import is_env_file, is_secret_name, kind_by_name, text_of
from commit_guard.hook.predict.git_call import GitCall
from commit_guard.shell.command import Command
from commit_guard.shell.options import Options
from commit_guard.shell.patterns import matches
from commit_guard.shell.programs import wrappers
from commit_guard.shell.programs.filters import OPTIONS, Filter

# Each operand of these is read, whatever options come before it.
READERS = word_set("""
    7z ar base32 base64 basenc bat batcat bzcat bzip2 cat cmp colordiff column comm delta diff
    emacs ex expand findstr fmt fold gzip hd head hexdump iconv join less lz4 micro more most nano
    nl nvim od paste pr pygmentize rev sdiff shuf sort split strings tac tail type uniq uuencode vi
    view vim vimdiff xxd xz zcat zless zstd
""")
# These name a file without showing what is in it.
NAME_ONLY = word_set("""
    : [ [[ alias b2sum basename cd chattr chgrp chmod chown cksum code commit-guard cursor declare
    del dir dirname direnv dotenv-linter du echo eza export fd file find getfacl icacls keytool
    local ls lsattr lsof man md5 md5sum mkdir mktemp namei open printf pushd readlink readonly
    realpath rm rmdir set setfacl sha1sum sha256sum sha512sum shasum shred ssh ssh-add ssh-copy-id
    ssh-keygen stat tee test touch trash tree truncate unlink unset wc which xdg-open
""")
# The first operand of these is a script, unless an option gave one.
SCRIPTED = {
    **dict.fromkeys(("awk", "gawk", "mawk"), "F= v= i= f|e|file|source|script="),
    **dict.fromkeys(("jq", "yq", "gojq"), "from-file|script="),
}
GIT_PRINTERS = word_set("""
    annotate blame cat-file diff diff-files diff-index grep log show whatchanged
""")
GIT_PRINTER_OPTIONS = (
    "p|u|patch U|unified|patch? L= S|G|n|grep|author|since|until|other= e= f= A|B|C|context?"
    " s|l|q|stat|shortstat|numstat|name-only|name-status|quiet|no-patch|count|summary"
)
TAR_OPTIONS = "C|directory= exclude= X|exclude-from= f|file= t|list"
OPENSSL_PRINTERS = word_set("asn1parse base64 ec enc pkcs12 pkcs8 pkey rsa")

SETTING = r"""[\s#]*(?:export +)?(?P<name>[\w./:@-]+) *= *(?P<value>.*?)\s*"""
# A setting with one of these in its name may be a secret, whatever its value looks like.
WARNING_WORDS = r"(?i)secret|passw|pwd|_pw\b|auth(?!or)|cred|private|salt|seed|mnemonic"
PLAIN_ENDING = r"(?i)_(?:host|length|port|region|ttl|ur[il]|user)$"
RANDOM_RUN = r"(?i)(?=[a-z]*\d)[a-z0-9]{16}|[a-z]{24}|[0-9a-f]{8}-[0-9a-f]{4}-"
LONGEST_MASKED_PART = 12
SUMMARISERS = ("wc", "cksum", "md5sum", "shasum", "sha1sum", "sha256sum")
# Some or all of their lines come out as they went in.
PASSING_ON = ("cat", "head", "sort", "tail", "uniq")
# One block, for all lines or for those that match a pattern.
AWK_PROGRAM = r"\s*(?:/([^/]*)/)?\s*\{([^{}]*)\}\s*"


def files_read(command: Command) -> list[str]:
    """The files' names as typed. Those that `Command.reads` has already may be left out."""
    name, arguments = command.name, command.argv[1:]
    if name in READERS:
        # `diff -q` says only whether two files differ.
        is_quiet = name in ("diff", "cmp") and {"-q", "-s", "--brief"} & {*arguments}
        return [] if is_quiet else _operands(arguments)
    if name in OPTIONS:
        return _files_shown(command)
    if name in SCRIPTED:
        options = Options(SCRIPTED[name], _without_variables(arguments))
        return options.operands if "script" in options else options.operands[1:]
    if name in transfers.PROGRAMS:
        return transfers.files_sent(command)
    if name == "git":
        return _shown_by_git(GitCall(command))
    if name in NAME_ONLY:
        return []
    files = _files_of_tool(name, arguments)
    return _likely_files(command) if files is None else files


def _files_of_tool(name: str, arguments: list[str]) -> list[str] | None:
    """The files that a tool copies, packs or prints, or None if we do not know the tool."""
    match name, arguments:
        # Under any other name, a secret file would no longer be known for one.
        case "mv" | "ln", [*_, target] if is_env_file(target):
            return []
        case "cp" | "install" | "ditto" | "mv" | "ln", _:
            options = Options("t|target-directory= S|suffix= m|mode= o|owner= g|group=", arguments)
            return options.operands if "target-directory" in options else options.operands[:-1]
        case "source" | ".", _:
            return arguments[:1]
        case "dd", _:
            return [word.removeprefix("if=") for word in arguments if word.startswith("if=")]
        case "gh", _:
            return _operands(arguments) if arguments[:2] == ["gist", "create"] else []
        case "tar", [letters, *rest]:
            options = Options(
                TAR_OPTIONS, [letters if letters[:1] == "-" else f"-{letters}", *rest]
            )
            folder = options.value("directory") or ""
            return [os.path.join(folder, it) for it in options.operands if "list" not in options]
        case "zip", _:
            ends = (at for at, word in enumerate(arguments) if word in ("-x", "--exclude"))
            return _operands(arguments[: next(ends, None)])[1:]
        case "openssl", [action, *rest]:
            is_public = {"-pubout", "-nokeys", "-noout"} & {*rest} and "-text" not in rest
            prints = action in OPENSSL_PRINTERS and not is_public
            return [word for before, word in pairwise(rest) if before == "-in" and prints]
    return None


def _shown_by_git(call: GitCall) -> list[str]:
    if call.subcommand not in GIT_PRINTERS:
        return []
    options = Options(GIT_PRINTER_OPTIONS, call.arguments)
    starts_with_pattern = call.subcommand == "grep" and not options.any("e f")
    operands = options.operands[1:] if starts_with_pattern else options.operands
    # `:!.env` and `:(exclude).env` leave a file out. `HEAD:.env` is its content.
    operands = [word for word in operands if not word.startswith((":!", ":^", ":(exclude"))]
    prints_lines = "patch" in options or ("summary" not in options and call.subcommand != "log")
    names = [
        word for word in operands if prints_lines or (":" in word and call.subcommand == "show")
    ]
    names += options.values("L") if call.subcommand == "log" else []
    if call.subcommand == "cat-file" and {"-e", "-s", "-t"} & {*call.arguments}:
        return []
    return [os.path.join(call.cwd, name.rpartition(":")[2]) for name in names]


def _likely_files(command: Command) -> list[str]:
    """The secret files among an unknown program's arguments, unless an option takes them.

    `--env-file .env` and `--key site.key` hand a secret to the program that needs it.
    """
    if command.name == "xargs":
        return Options(wrappers.XARGS_OPTIONS, command.argv[1:], in_order=True).values("arg-file")
    if command.name in wrappers.PROGRAMS:
        return []  # the command that it starts is seen by itself
    pairs = pairwise(command.argv)
    words = [word for before, word in pairs if before == "--" or "=" in before or before[:1] != "-"]
    paths = (os.path.join(command.cwd, word.replace("\\", "/")) for word in words)
    return [path for path in paths if kind_by_name(path) and os.path.isfile(path)]


def _without_variables(arguments: list[str]) -> list[str]:
    """Leave out jq's `--arg NAME VALUE`."""
    starts = [at for at, word in enumerate(arguments) if word in ("--arg", "--argjson")]
    taken = {start + step for start in starts for step in range(3)}
    return [word for at, word in enumerate(arguments) if at not in taken]


def _operands(arguments: list[str]) -> list[str]:
    return Options("", arguments).operands


def _files_shown(command: Command) -> list[str]:
    """The files of a call of grep, sed or cut. In a folder, only a secret file that matches."""
    call = Filter(command)
    options, is_grep = call.options, "grep" in command.name
    if options.any("names-only quiet in-place"):
        return []
    is_recursive = "recursive" in options or options.value("directories") == "recurse"
    if not is_recursive and command.name not in ("rg", "ag", "ack"):
        return call.files
    found = list(call.files)
    for folder in map(command.path, call.files or ["."]):
        for path in _secret_files_searched(folder, options, is_grep):
            text = text_of(path)
            output = None if text is None else call.output(text.splitlines())
            if output is None or any(output):
                found.append(path)
    return found


def _secret_files_searched(folder: str, options: Options, is_grep: bool) -> list[str]:
    globs = options.values("glob")
    wanted = options.values("include") + [glob for glob in globs if glob[:1] != "!"]
    unwanted = options.values("exclude") + [glob[1:] for glob in globs if glob[:1] == "!"]
    # ripgrep leaves out what git ignores, and so a project's secrets, unless it is told not to.
    unrestricted = len(options.values("unrestricted"))  # -u, or -uu for hidden files too
    sees_ignored = is_grep or wanted or unrestricted or "no-ignore" in options
    if not sees_ignored or "type" in options:
        return []
    sees_hidden = is_grep or wanted or "hidden" in options or unrestricted > 1

    def is_searched(name: str, excluded: list[str]) -> bool:
        return bool(sees_hidden or name[:1] != ".") and not _fits(name, excluded)

    skipped_folders = options.values("exclude-dir") if is_grep else unwanted
    return [
        path
        for path in files_below(folder, lambda name: is_searched(name, skipped_folders))
        if is_searched(name := os.path.basename(path), unwanted)
        and (not wanted or _fits(name, wanted))
        and kind_by_name(path)
    ]


def _fits(name: str, globs: list[str]) -> bool:
    return any(matches(name, glob.removeprefix("**/").rstrip("/")) for glob in globs)


def shows_a_secret(text: str, first: Command | None, path: str = "") -> bool:
    """Whether the pipeline that starts with `first` would show a secret of a text or a file."""
    rows = [(line, line) for line in text.splitlines()]
    stage, is_filtered = first, False
    while stage and (output := _output(stage, [shown for _, shown in rows], path)) is not None:
        rows = [(row[0], shown) for row, lines in zip(rows, output, strict=True) for shown in lines]
        is_filtered |= stage.name not in PASSING_ON
        stage, path = stage.piped_to, ""
    return not is_filtered or any(_is_shown(*row) for row in rows)


def _output(command: Command, lines: list[str], path: str) -> list[list[str]] | None:
    """What the command prints for each line, or None if we cannot tell."""
    if command.name in SUMMARISERS + PASSING_ON:
        return [[line] if command.name in PASSING_ON else [] for line in lines]
    if command.name.endswith("awk"):
        return _output_of_awk(command, lines)
    if command.name not in OPTIONS:
        return None
    call = Filter(command)
    if call.options.any("names-only quiet"):
        return [[] for _ in lines]
    shows_more = re.search(r"-(\d|z|-null-data|-passthru)", " ".join(call.options.unknown))
    if "context" in call.options or shows_more or (output := call.output(lines)) is None:
        return None
    # The next command of a pipeline may pick lines by what a search prints before them.
    name = os.path.basename(path)
    prefix = f"./{name}:" if path and name not in "".join(call.files[:1]) and call.scripts else ""
    prefix += "1:" if "line-number" in call.options else ""
    return [[prefix + shown for shown in printed] for printed in output]


def _output_of_awk(command: Command, lines: list[str]) -> list[list[str]] | None:
    """Any block may print each line that its pattern picks, but for one that prints the name."""
    options = Options("F=", command.argv[1:])
    program = re.fullmatch(AWK_PROGRAM, "".join(options.operands[:1]))
    if options.unknown or not program or "getline" in program[0]:
        return None
    picked = Filter(command.running(["egrep", "-e", program[1] or ""])).output(lines)
    if picked and options.value("F") == "=" and program[2].replace(" ", "") == "print$1":
        return [[line.partition("=")[0] for line in row] for row in picked]
    return picked


def _is_shown(line: str, output: str) -> bool:
    name, secret = _secret_of(line)
    shown = output.replace(name, "", 1)
    # A mask may leave the start or the end of a value, but not most of it.
    size = min(LONGEST_MASKED_PART, len(secret) // 2) + 1
    return bool(secret) and any(
        secret[at : at + size] in shown for at in range(len(secret) - size + 1)
    )


def _secret_of(line: str) -> tuple[str, str]:
    """The line's name, and the part of it that may be secret. Either may be empty."""
    from commit_guard.checks.secrets import mask_secrets

    setting = re.fullmatch(SETTING, line)
    if not setting or re.search(RANDOM_RUN, setting["name"]):
        is_remark = line.lstrip().startswith(("#", "[", ";")) and mask_secrets(line) == line
        return "", "" if is_remark else line.strip()
    name, value = setting["name"], setting["value"].strip("\"'")
    if login := re.search(r"://[^\s/:@]*:(\S+)@", value):
        return name, login[1]
    is_path = value.startswith(("/", "./", "~/")) and not is_secret_name(name)
    if is_path or value.lower() in ("true", "false"):
        return name, ""
    is_secret = (
        is_secret_name(name)
        or (re.search(WARNING_WORDS, name) and not re.search(PLAIN_ENDING, name))
        or re.search(RANDOM_RUN, value)
        or mask_secrets(line) != line
    )
    return name, value if is_secret else ""
