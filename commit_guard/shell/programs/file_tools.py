"""Programs that write, move and remove the files that they are given."""

import os

from commit_guard.shell.command import Command, Status
from commit_guard.shell.files import File
from commit_guard.shell.interpreter import Program, Shell
from commit_guard.shell.options import Options
from commit_guard.shell.syntax import UNKNOWN

COPY_OPTIONS = (
    "r|R|a|archive|recursive t|target-directory= T|no-target-directory n|no-clobber S|suffix="
    " m|mode= o|owner= g|group="
)
MOST_FILES_COPIED = 20_000


def tee(shell: Shell, command: Command) -> Status:
    options, text = Options("a|append", command.argv[1:]), shell.stdin.read()
    for path in map(command.path, options.operands):
        shell.writer(command, path, appends="append" in options)(text)
    shell.write(text)
    return True


def touch(shell: Shell, command: Command) -> Status:
    for path in map(command.path, Options("d|date= t= r|reference=", command.argv[1:]).operands):
        if not shell.files.exists(path):
            shell.writer(command, path, appends=False)
    return True


def mkdir(shell: Shell, command: Command) -> Status:
    options = Options("p|parents m|mode=", command.argv[1:])
    paths = [command.path(name) for name in options.operands]
    existed = any(map(shell.files.exists, paths))
    lacks_parent = not all(shell.files.is_folder(os.path.dirname(path)) for path in paths)
    if any(map(shell.files.file, paths)):
        return None
    for path in paths:
        shell.files.make_folder(path)
    return None if (existed or lacks_parent) and "parents" not in options else True


def mktemp(shell: Shell, command: Command) -> Status:
    options = Options("d|directory p= tmpdir? suffix=", command.argv[1:])
    folder = options.value("p") or options.value("tmpdir") or shell.scope.value("TMPDIR", "/tmp")
    if options.operands and not (options.any("p tmpdir") or "-t" in options.unknown):
        folder = os.path.dirname(options.operands[0])
    path = command.path(os.path.join(folder, f"tmp.not-yet-made-{len(shell.commands)}"))
    if "directory" in options:
        shell.files.make_folder(path)
    else:
        shell.files.put(path, File())
    shell.write(path + "\n")
    return True


def rm(shell: Shell, command: Command) -> Status:
    options = Options("r|R|recursive f|force i|I|interactive?", command.argv[1:])
    status: Status = True
    for name in filter(None, options.operands):
        path = command.path(name, follow=False)
        command.removes.append(path)
        is_folder = shell.files.is_folder(path) and not os.path.islink(path)
        if "interactive" in options or (is_folder and "recursive" not in options):
            status = None
            continue
        if not shell.files.exists(path) and "force" not in options:
            status = None
        shell.files.put(path, None)
    return status


def copy(shell: Shell, command: Command) -> Status:
    """`cp`, `mv` and `install`."""
    options, moves = Options(COPY_OPTIONS, command.argv[1:]), command.name == "mv"
    status: Status = True
    shell.branches.state_matters()
    for source, target in copied_paths(shell, command, options, follow=not moves):
        (command.removes if moves else command.reads).append(source)
        command.writes.append(target)
        if "no-clobber" in options and shell.files.exists(target):
            continue
        if moves or "recursive" in options or not shell.files.is_folder(source):
            status = transfer(shell, source, target, moves=moves) and status
        else:
            status = None
    return status


def copied_paths(
    shell: Shell, command: Command, options: Options, *, follow: bool
) -> list[tuple[str, str]]:
    """Each source, and the path that it arrives at."""
    names = [*options.operands, *options.values("target-directory")[-1:]]
    if len(names) < 2:
        return []
    target = command.path(names[-1])
    into = shell.files.is_folder(target) and "no-target-directory" not in options
    pairs = []
    for name in names[:-1]:
        inside = os.path.normpath(os.path.join(target, os.path.basename(name.rstrip("/"))))
        pairs.append((command.path(name, follow=follow), inside if into else target))
    return pairs


def transfer(shell: Shell, source: str, target: str, *, moves: bool) -> Status:
    files = shell.files
    if source == target or not (files.exists(source) or source == os.devnull):
        if UNKNOWN in source or files.unknown_writer:
            files.put(target, File(added=UNKNOWN.encode()))
        elif source != target:
            shell.missing(os.path.basename(source))
        return None
    sources = []
    for path in files.below(source) if files.is_folder(source) else [source]:
        sources.append(path)
        if len(sources) > MOST_FILES_COPIED:
            files.unknown_writer = "a copy of a very large folder"
            return None
    if files.is_folder(source):
        files.make_folder(target)
    for path in sources:
        files.put(target + path[len(source) :], files.file(path) or File())
    if moves:
        files.put(source, None)
    return True


def alter(shell: Shell, command: Command) -> Status:
    """Programs that change files in ways that we do not follow."""
    known = {"truncate": "s|size= reference=", "rsync": "e|f|rsh|filter|exclude|include="}
    names = Options(known.get(command.name, ""), command.argv[1:])
    operands = names.operands
    if command.name == "dd":
        operands = [operand[3:] for operand in operands if operand.startswith("of=")]
    if command.name in ("ln", "rsync"):
        command.writes += [to for _, to in copied_paths(shell, command, names, follow=False)]
    else:
        command.writes += map(command.path, operands)
    if command.name not in ("chmod", "chown"):
        shell.files.unknown_writer = f"`{command.name}`"
    return None


PROGRAMS: dict[str, Program] = {
    "tee": tee,
    "touch": touch,
    "mkdir": mkdir,
    "mktemp": mktemp,
    **dict.fromkeys(("rm", "unlink"), rm),
    **dict.fromkeys(("cp", "mv", "install"), copy),
    **dict.fromkeys(("chmod", "chown", "dd", "ln", "rsync", "shred", "truncate"), alter),
}
