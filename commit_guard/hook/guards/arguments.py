"""Which of a command's arguments are files whose content it shows, copies or sends."""

import os
from itertools import pairwise

from commit_guard.hook.guards import filtering, transfers
from commit_guard.hook.guards.paths import word_set
from commit_guard.hook.guards.secret_files import is_env_file, kind_by_name
from commit_guard.hook.predict.git_call import GitCall
from commit_guard.shell.command import Command
from commit_guard.shell.options import Options
from commit_guard.shell.programs import filters, wrappers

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


def files_read(command: Command) -> list[str]:
    """The files' names as typed. Those that `Command.reads` has already may be left out."""
    name, arguments = command.name, command.argv[1:]
    if name in READERS:
        # `diff -q` says only whether two files differ.
        is_quiet = name in ("diff", "cmp") and {"-q", "-s", "--brief"} & {*arguments}
        return [] if is_quiet else _operands(arguments)
    if name in filters.OPTIONS:
        return filtering.files_shown(command)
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
