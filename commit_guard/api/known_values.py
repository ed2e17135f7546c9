"""Learning the user's own secrets from their ignored settings files and their environment."""

from __future__ import annotations

import os
from collections.abc import Container, Iterator, Sequence

from commit_guard.core import paths
from commit_guard.core.finding import KNOWN_SECRET
from commit_guard.core.policy import Policy
from commit_guard.core.policy.kinds import WARN
from commit_guard.git.run import Git

TYPE_CHECKING = False
if TYPE_CHECKING:  # it loads the secret check, which a commit would rather load while git works
    from commit_guard.checks.secrets.known import KnownValue

ENVIRONMENT = "the environment"
LARGEST_FILE = 1 << 20

_NAMES = (".envrc", ".flaskenv", ".secrets", ".npmrc", ".pypirc", "local.properties")
_STARTS = (".env.", ".env-", ".env_", ".envrc.", ".dev.vars", "secrets.")
_ENDS = (".env", ".env.local", ".tfvars", ".tfvars.json", "local.settings.json")
_SAMPLE_WORDS = {"example", "sample", "template", "tpl", "dist", "schema", "defaults"}
_OTHER_SUFFIXES = {"swp", "swo", "py", "pyc", "js", "ts", "md", "enc", "gpg", "vault"}
_PARTS_OF_NAMES = ("AUTH", "CRED", "KEY", "PASS", "_PAT", "PS", "PW", "SECRET", "SEED", "TOKEN")
# An ignored folder may hold a million files, so only one with such a name is looked into.
_FOLDER_WORDS = ("secret", "env", "conf", "cred", "private", "local", "vercel")
# In a hook, these would point git at the hook's own work tree and index.
_GIT_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR")


def learn(policy: Policy, top: str | None) -> list[KnownValue]:
    """The possible secrets of the work tree `top`: each once, under the first name that it has."""
    if not policy.secrets["known_values"] or KNOWN_SECRET in policy.secrets["disable"]:
        return []
    files = settings_files(top, policy.secrets["known_from"])
    committed = _tracked_but_ignored(top, files) if top else {}
    files |= {name: os.path.join(top or "", name) for name in committed}
    variables = {name: text for name, text in os.environ.items() if _may_hold_secret(name, text)}
    if not files and not variables:
        return []
    from commit_guard.checks.secrets.known import KnownValue
    from commit_guard.checks.secrets.known.settings import credentials_in

    only_warns = policy.level("secrets", KNOWN_SECRET) == WARN
    learned: dict[bytes, KnownValue] = {}
    harmless = set()
    for source, name, text in _settings(files, committed, variables):
        for value, kind in credentials_in(name, text, needs_name=source == ENVIRONMENT):
            known = KnownValue(value, kind, os.fsdecode(name), source, gives_way=only_warns)
            learned.setdefault(value, known)
            if known.name in policy.secrets["not_secret"]:
                harmless.add(value)
    return [known for value, known in learned.items() if value not in harmless]


def _may_hold_secret(name: str, text: str) -> bool:
    """A quick test, so that most commits need not import the code that judges names."""
    if name in ("PWD", "OLDPWD"):
        return False
    is_url_or_connection_string = "://" in text or ";" in text
    return is_url_or_connection_string or any(part in name.upper() for part in _PARTS_OF_NAMES)


def _settings(
    files: dict[str, str], committed: dict[str, bytes], variables: dict[str, str]
) -> Iterator[tuple[str, bytes, bytes]]:
    """The source, the name and the text of each setting."""
    from commit_guard.checks.secrets.known.settings import settings_in

    for source, path in files.items():
        try:
            with open(path, "rb") as file:
                content = file.read()
        except PermissionError:
            continue  # an agent's sandbox hides such files from the agent too
        shared = set(settings_in(committed.get(source, b"")))
        for name, text in settings_in(content):
            if (name, text) not in shared:
                yield source, name, text
    for variable, value in variables.items():
        yield ENVIRONMENT, os.fsencode(variable), os.fsencode(value)


def settings_files(top: str | None, named: Sequence[str]) -> dict[str, str]:
    """The path of each file, by its name in reports. `named` are those that the policy adds."""
    if top is None:
        return {}
    files = {}
    for tree in dict.fromkeys((top, paths.main_work_tree(top), _superproject(top))):
        for found in (*_ignored_settings(tree), *_named_files(tree, named)):
            path = os.path.normpath(found)
            # A password manager may serve .env as a pipe, and opening that would ask the user.
            if os.path.isfile(path) and os.path.getsize(path) <= LARGEST_FILE:
                source = paths.relative_path(path, top) if paths.is_within(path, top) else path
                files[source] = path
    return files


def _superproject(top: str) -> str:
    """The work tree that has `top` as a submodule, or else `top`."""
    link = os.path.join(top, ".git")
    if os.path.isfile(link):
        with open(link, "rb") as file:
            if b".git/modules/" in file.read():
                return paths.work_tree_around(os.path.dirname(top)) or top
    return top


def _git(top: str) -> Git:
    return Git(top, {name: text for name, text in os.environ.items() if name not in _GIT_VARIABLES})


def _tracked_but_ignored(top: str, known: Container[str]) -> dict[str, bytes]:
    """HEAD's content of each `.env` that was forced in, or ignored only after it was committed.

    Only the top folder counts, since asking this of the whole index would slow every commit.
    """
    unknown = (name for name in (".env", ".env.local") if name not in known)
    names = [name for name in unknown if os.path.isfile(os.path.join(top, name))]
    if not names or not os.path.exists(os.path.join(top, ".git")):
        return {}
    git = _git(top)
    ignored = git.ask("ls-files", "--cached", "--ignored", "--exclude-standard", "--", *names) or ""
    return {
        name: os.fsencode(git.ask("cat-file", "blob", f"HEAD:{name}") or "")
        for name in ignored.split()
    }


def _ignored_settings(top: str) -> Iterator[str]:
    if not os.path.exists(os.path.join(top, ".git")):
        return
    options = ("--others", "--ignored", "--exclude-standard", "--directory")
    for entry in _git(top).text("ls-files", "-z", *options).split("\0"):
        path = os.path.join(top, entry)
        name = entry.rstrip("/").rpartition("/")[2].lower()
        if not entry.endswith("/"):
            if _is_settings_name(name):
                yield path
        elif any(word in name for word in _FOLDER_WORDS) and os.access(path, os.R_OK):
            for inner in sorted(os.listdir(path)):
                if _is_settings_name(inner.lower()):
                    yield os.path.join(path, inner)


def _is_settings_name(name: str) -> bool:
    if not (name in _NAMES or name.startswith(_STARTS) or name.endswith(_ENDS)):
        return False
    words = name.replace("-", ".").replace("_", ".").split(".")
    return _SAMPLE_WORDS.isdisjoint(words) and words[-1] not in _OTHER_SUFFIXES


def _named_files(top: str, named: Sequence[str]) -> Iterator[str]:
    for name in named:
        from glob import escape, glob

        for path in sorted(glob(os.path.join(escape(top), os.path.expanduser(name)))):
            # A committed link must not lead where the repository's policy may not point.
            is_inside = paths.is_within(os.path.realpath(path), os.path.realpath(top))
            if is_inside or paths.leaves_folder(name):
                yield path
