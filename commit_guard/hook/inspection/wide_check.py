"""All that a command could commit, for when its reading is in doubt.

Exact prediction exists so that a commit can pass although a secret lies beside it. In doubt, every
uncommitted change of the repositories in reach is checked, and whatever may become a message.
"""

import contextlib
import glob
import os
import re
import shlex
from collections.abc import Iterator
from functools import partial

from commit_guard.core.change import Change
from commit_guard.core.errors import GuardError
from commit_guard.core.paths import is_within, work_tree_around
from commit_guard.git.repository import Repository
from commit_guard.git.run import Git
from commit_guard.git.scratch import Scratch
from commit_guard.hook.inspection.doubt import Doubt
from commit_guard.hook.inspection.message_files import as_messages
from commit_guard.hook.predict import predict
from commit_guard.hook.predict.git_call import GitCall
from commit_guard.hook.predict.prediction import COMMIT, PUSH, Prediction
from commit_guard.shell import ROUGH
from commit_guard.shell.files import resolved
from commit_guard.shell.interpreter import Shell
from commit_guard.shell.syntax import UNKNOWN

COMMIT_THE_INDEX = "git commit --allow-empty -m x"
ADD_ALL = "git add --ignore-errors --all"
MOST_WORDS = 2000
# A trailer must start and end its line to be one, so these become line breaks.
AROUND_A_LINE = re.compile(r"""\\n|`n|['"](?=[\w-]+: |\W{0,3}Generated )|(?<=[>)])['"]""")
BETWEEN_WORDS = re.compile(r"""[\s'"=;&|()<>,`]+""")
QUOTED_NAME = re.compile(r"""(?=['"]([^'"\n$]+)['"])""")
FORCED_ADD = re.compile(r"(?i)\b(?:add|stage)\b([^;&|\n]*\s(?:-\w*f\w*|--f\w*)\b[^;&|\n]*)")


class WideCheck:
    """`shells` and `exact` are the readings of the command, and their predictions."""

    def __init__(
        self, text: str, cwd: str, scratch: Scratch, shells: list[Shell], exact: list[Prediction]
    ) -> None:
        self.text = text
        self.cwd = cwd
        self.scratch = scratch
        self.predict = partial(predict, scratch=scratch, project=cwd)
        self.shells = list(shells)
        self.exact = list(exact)

    def predictions(self, doubts: list[Doubt]) -> Iterator[Prediction]:
        """The widest predictions. There are none if no reading of the command records anything."""
        actions = {action for doubt in doubts for action in doubt.actions}
        rough = []
        for line, folder in dict.fromkeys(line for doubt in doubts for line in doubt.lines):
            # A failure here can be dropped: the widest check below would meet it again.
            with contextlib.suppress(GuardError):
                for shell, predictions in self.predict(line, folder, dialect=ROUGH):
                    self.shells.append(shell)
                    rough += predictions
        yield from rough
        # A merge or a tag takes nothing from the work tree.
        actions |= {it.action for it in self.exact + rough if it.tree or it.action == PUSH}
        repository = None
        for top in self._work_trees() if actions else ():
            for line in self._widest_lines(top, actions):
                for _, predictions in self.predict(line, top):
                    for prediction in predictions:
                        repository = repository or prediction.repository
                        yield prediction
        if COMMIT in actions:
            yield self._texts(COMMIT, repository)
        elif worded := [it for it in self.exact + rough if it.has_unknown_text]:
            yield self._texts(worded[0].action, worded[0].repository)

    def _texts(self, action: str, repository: Repository | None) -> Prediction:
        """Whatever may become a message: the command's own text, and the files that it names."""
        # A script may have been encoded, as for `pwsh -EncodedCommand`.
        scripts = [it for shell in self.shells for it in shell.scripts if it not in self.text]
        text = AROUND_A_LINE.sub("\n", "\n".join([self.text, *dict.fromkeys(scripts)]))
        own_text = Change(message=text, message_name="the command")
        staged = {
            call.path(word)
            for call in self._git_calls()
            if call.subcommand == "add"
            for word in call.arguments
        }
        named = [path for path in self._paths(self._words()) if path not in staged]
        changes = [own_text, *as_messages(named)]
        return Prediction(action, repository, lambda: changes)

    def _git_calls(self) -> list[GitCall]:
        return [GitCall(it) for shell in self.shells for it in shell.commands if it.name == "git"]

    def _widest_lines(self, top: str, actions: set[str]) -> Iterator[str]:
        if PUSH in actions:
            yield "git push"
            # Each `git push` of any reading, without the folder that it was meant for.
            pushes = [call for call in self._git_calls() if call.subcommand == "push"]
            yield from dict.fromkeys(shlex.join(["git", "push", *it.arguments]) for it in pushes)
        if COMMIT not in actions:
            return
        start = "" if work_tree_around(top) else "git init; "
        add = f"{ADD_ALL}; {self._forced_add(top)}"
        yield start + COMMIT_THE_INDEX  # what is staged may since have left the files
        yield f"{start}{add}; {COMMIT_THE_INDEX}"
        if writes := self._pending_writes(top):
            yield f"{start}{writes}; {add}; {COMMIT_THE_INDEX}"

    def _work_trees(self) -> list[str]:
        """The work trees that hold a folder which the command runs in, or names."""
        visited = self._folders_visited()
        named = [path for path in self._paths(self._words()) if os.path.isdir(path)]
        folders = [folder for folder in visited if UNKNOWN not in folder] + named
        if any(UNKNOWN in folder for folder in visited):
            folders += [near for folder in [self.cwd, *named] for near in _work_trees_near(folder)]
        tops = [top for top in map(work_tree_around, map(os.path.realpath, folders)) if top]
        makes_one = re.search(r"(?i)\bgit\b.*\binit\b", self.text)
        return list(dict.fromkeys(tops)) or ([self.cwd] if makes_one else [])

    def _folders_visited(self) -> list[str]:
        folders = [self.cwd, *(folder for shell in self.shells for _, folder in shell.doubts)]
        folders += [command.cwd for shell in self.shells for command in shell.commands]
        for call in self._git_calls():
            folders += [call.cwd, *map(os.path.dirname, call.location().values())]
        return list(dict.fromkeys(folders))

    def _words(self) -> list[str]:
        arguments = [word for shell in self.shells for it in shell.commands for word in it.argv]
        text = os.path.expandvars(self.text.replace("$env:", "$"))
        words = dict.fromkeys(arguments + BETWEEN_WORDS.split(text) + QUOTED_NAME.findall(text))
        return [word for word in words if word and "\n" not in word][:MOST_WORDS]

    def _paths(self, words: list[str]) -> list[str]:
        """The files and folders that these words name, from any folder that the command visits."""
        starts = [folder for folder in self._folders_visited() if UNKNOWN not in folder]
        names = [os.path.expanduser(word.replace("\\", "/").replace("\0", "")) for word in words]
        paths = (resolved(name, start) for start in starts for name in names)
        return [path for path in dict.fromkeys(paths) if os.path.lexists(path)]

    def _forced_add(self, top: str) -> str:
        """Ignored files can be committed too, if the command forces them and names them."""
        forced = BETWEEN_WORDS.split(" ".join(FORCED_ADD.findall(self.text)))
        if not any(forced):
            return ":"
        matches = [name for word in forced for name in glob.glob(word, root_dir=self.cwd)]
        paths = self._paths([word for word in forced + matches if word])
        paths += filter(os.path.isfile, self._paths(self._words()))
        inside = [
            path for path in paths if work_tree_around(path) in (top, None) and is_within(path, top)
        ]
        if not inside:
            return ":"
        return shlex.join(["git", "--literal-pathspecs", "add", "--force", "--", *inside])

    def _pending_writes(self, top: str) -> str:
        """A line that writes the files which any reading wrote in this work tree."""
        files = {
            path: file
            for shell in self.shells
            for path, file in shell.files.changed.items()
            if file and is_within(path, top)
        }
        copies = []
        for path, file in files.items():
            source = file.copy_of or self.scratch.new_path()
            if not file.copy_of:
                with open(source, "wb") as copy:
                    copy.write(file.content().replace(UNKNOWN.encode(), b""))
            copies.append(shlex.join(["cp", "--", source, path]))
        return "; ".join(copies)


def _work_trees_near(folder: str) -> list[str]:
    """The work trees that a command could look up from there: linked ones, and those below."""
    listing = Git(folder).ask("worktree", "list", "--porcelain") or ""
    rows = [row.partition(" ") for row in listing.split("\n")]
    found = [path for label, _, path in rows if label == "worktree" and os.path.isdir(path)]
    for pattern in ("*/.git", "*/*/.git"):
        found += glob.glob(os.path.join(glob.escape(folder), pattern))
    return found
