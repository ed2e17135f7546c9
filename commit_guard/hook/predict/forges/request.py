"""The files, words and names in a request to a forge.

GitHub's and GitLab's REST and GraphQL interfaces, and the MCP servers around them, use a small set
of field names in many shapes. So fields are read by name, wherever they are nested.
"""

import binascii
from collections.abc import Iterator

from commit_guard.core.change import Change, File, Hunk
from commit_guard.core.errors import GuardError
from commit_guard.core.hunks import contents_of_bytes, contents_of_file
from commit_guard.core.policy import is_policy_path
from commit_guard.git.base import Base
from commit_guard.git.repository import Repository, Revision
from commit_guard.git.run import Git
from commit_guard.hook.predict.git_call import GitCall
from commit_guard.hook.predict.message import known_text, read_named, text_change
from commit_guard.hook.predict.prediction import COMMIT, GIST, UNCOMMITTED_TEXTS, Prediction
from commit_guard.hook.predict.simulation import Simulation
from commit_guard.shell.command import Command
from commit_guard.shell.escapes import to_bytes
from commit_guard.shell.syntax import UNKNOWN

Fields = dict[str, object]

# Field names are compared in lower case, without `_` and `-`. Reports use the words on the right.
TEXT_FIELDS = {
    **dict.fromkeys(("title", "subject", "headline"), "title"),
    **dict.fromkeys(("committitle", "commitheadline"), "commit title"),
    **dict.fromkeys(("body", "description"), "body"),
    **dict.fromkeys(("message", "tagmessage"), "message"),
    **dict.fromkeys(("commitmessage", "commitbody", "mergecommitmessage"), "commit message"),
    **dict.fromkeys(("squashmessage", "squashcommitmessage"), "squash message"),
    "notes": "notes",
}
PATH_FIELDS = ("path", "filepath", "filename")
CONTENT_FIELDS = ("content", "contents")
# These say who calls, and are not published.
AUTHENTICATION_FIELDS = ("token", "apikey", "authorization")
UNNAMED_FILE = "file"
SEPARATORS = str.maketrans("", "", "_-")


class Request:
    """`encoding` is that of a file whose own fields name none. `project` is such as `acme/shop`."""

    def __init__(
        self, action: str, fields: object, *, encoding: str = "text", project: str = ""
    ) -> None:
        self.action = action
        self.project = project
        self.files: list[tuple[str, bytes]] = []
        # Each is a name, and the path of a file that may be too large to hold in memory.
        self.files_on_disk: list[tuple[str, str]] = []
        self.texts: list[tuple[str, str]] = []
        self.identities: dict[str, str] = {}
        self.branch = ""
        # The files whose content is worked out only as the command runs.
        self.unknown_files: list[str] = []
        for group in groups_of_fields(fields):
            self._read_file(group, encoding)
            self._read_identities(group)
            self._read_texts(group)
            self.branch = self.branch or _text(group, "branch", "branchname")

    def _read_texts(self, fields: Fields) -> None:
        """Only some fields become part of a commit. Of a comment or an issue, any may be shown."""
        labels = TEXT_FIELDS
        if self.action in UNCOMMITTED_TEXTS:
            skipped = (*AUTHENTICATION_FIELDS, *(CONTENT_FIELDS if self.action == GIST else ()))
            names = [name for name in fields if not name.endswith(skipped)]
            labels = {name: TEXT_FIELDS.get(name, "text") for name in names}
        for name, label in labels.items():
            if text := _text(fields, name):
                self.texts.append((label, text))

    def _read_file(self, fields: Fields, encoding: str) -> None:
        has_content = any(isinstance(fields.get(name), str) for name in CONTENT_FIELDS)
        if self.action not in (COMMIT, GIST) or not has_content:
            return
        content = _text(fields, *CONTENT_FIELDS)
        path = known_text(_text(fields, *PATH_FIELDS)) or UNNAMED_FILE
        if UNKNOWN in content:
            self.unknown_files.append(path)
        data = to_bytes(content.replace(UNKNOWN, ""))
        if (_text(fields, "encoding") or encoding).lower() == "base64":
            data = _from_base64(data)
        self.files.append((path, data))

    def _read_identities(self, fields: Fields) -> None:
        for role in ("author", "committer", "tagger"):
            person = next(groups_of_fields(fields.get(role)), {})
            name = _text(person, "name") or _text(fields, f"{role}name")
            address = _text(person, "email") or _text(fields, f"{role}email")
            if name or address:
                self.identities[role] = known_text(f"{name} <{address}>")

    def prediction(self, repository: Repository | None) -> Prediction:
        """`repository` is the local one, if any. Its policy counts."""
        prediction = Prediction(self.action, repository, lambda: self._changes(repository))
        prediction.runs_as_seen = False
        prediction.has_unknown_text = any(UNKNOWN in text for _, text in self.texts)
        sent = {path: data for path, data in self.files if is_policy_path(path)}
        if sent and repository:
            prediction.files = dict.fromkeys(sent, "M")
            prediction.tree = lambda: _WithSentFiles(repository, sent)
        return prediction

    def _changes(self, repository: Repository | None) -> list[Change]:
        has_files = bool(self.files or self.files_on_disk)
        if self.action == COMMIT:
            message = "\n\n".join(text for _, text in self.texts)
            change = Change(
                self._contents(),
                message=known_text(message),
                is_message_known=UNKNOWN not in message,
                by_agent=True,
                base=self._published(repository) if repository and has_files else None,
            )
            changes = [change]
        else:
            changes = [text_change(text, f"{self.action} {label}") for label, text in self.texts]
            changes += [Change(self._contents())] if has_files else []
        changes = changes or [Change()]
        first = changes[0]
        first.author = self.identities.get("author")
        first.committer = self.identities.get("committer") or self.identities.get("tagger")
        return changes

    def _contents(self) -> Iterator[File | Hunk]:
        for path, data in self.files:
            yield from contents_of_bytes(path, data)
        for path, location in self.files_on_disk:
            yield from contents_of_file(location, path)

    def _published(self, repository: Repository) -> Base | None:
        """A whole file is sent. What the clone last saw of that project is not new."""
        git = repository.git
        urls = git.ask("config", "--get-regexp", r"^remote\..*\.url$") or ""
        for key, _, url in (line.partition(" ") for line in urls.splitlines()):
            address = url.lower().replace(":", "/").rstrip("/").removesuffix(".git")
            if not self.project or address.endswith("/" + self.project.lower()):
                remote = "refs/remotes/" + key.removeprefix("remote.").removesuffix(".url")
                for branch in filter(None, (self.branch, "HEAD", "main", "master")):
                    if tip := git.ask("rev-parse", "--verify", "-q", f"{remote}/{branch}"):
                        return Base(git, [tip])
        return None


class _WithSentFiles(Revision):
    """The files of HEAD, under those that a request sends: the policy that it would leave."""

    def __init__(self, repository: Repository, sent: dict[str, bytes]) -> None:
        super().__init__(repository.git, repository.head or repository.empty_tree, "this commit")
        self.sent = sent

    def read(self, path: str) -> bytes | None:
        return self.sent[path] if path in self.sent else super().read(path)

    def names(self, folder: str) -> list[str]:
        places = (path.rpartition("/") for path in self.sent)
        return sorted({*super().names(folder), *(name for up, _, name in places if up == folder)})


def groups_of_fields(value: object) -> Iterator[Fields]:
    """Each object within a JSON value, outermost first, with its field names made plain."""
    waiting = [value]
    for item in waiting:
        if isinstance(item, dict):
            yield {str(name).lower().translate(SEPARATORS): field for name, field in item.items()}
            waiting += item.values()
        elif isinstance(item, list):
            waiting += item


def _text(fields: Fields, *names: str) -> str:
    values = (fields.get(name) for name in names)
    text = next((value for value in values if isinstance(value, str)), "")
    return text.encode(errors="replace").decode()  # JSON can spell half a surrogate pair


def _from_base64(data: bytes) -> bytes:
    """What is not base64 is checked as it is."""
    letters = b"".join(data.split()).rstrip(b"=")
    try:
        return binascii.a2b_base64(letters + b"=" * (-len(letters) % 4), strict_mode=True)
    except binascii.Error:
        return data


def repository_around(folder: str) -> Repository | None:
    """Without one, the text is checked all the same, by the user's own policy."""
    try:
        return Repository(Git(folder))
    except GuardError:
        return None


def send(simulation: Simulation, command: Command, request: Request) -> Prediction:
    return simulation.add_prediction(request.prediction(repository_around(command.cwd)), None)


def read_file(simulation: Simulation, command: Command, name: str) -> str:
    """The text of a file that an option names. `-` is standard input."""
    call = GitCall(command.running(["git"]), backslash_paths=simulation.shell.backslash_paths)
    call.command.reads = command.reads
    return read_named(simulation.shell, call, name)
