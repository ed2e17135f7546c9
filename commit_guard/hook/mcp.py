"""The tools of git, GitHub and GitLab MCP servers that commit, push, merge or publish text.

Users name their servers as they like, and some clients join that name to the tool's. So a tool is
known by the end of its name, and by its arguments. Nothing is imported for any other tool.
"""

import os

from commit_guard.core.verdict import BASH, ToolCall
from commit_guard.hook import triage

# The kinds of tool. All but the last three are named as the action of their prediction.
COMMIT, TAG, RELEASE, PULL_REQUEST = "commit", "tag", "release", "pull request"
COMMENT, ISSUE, GIST = "comment", "issue", "gist"
GRAPHQL, LOCAL, LOCAL_FILES = "graphql", "local", "local files"

SEPARATORS = str.maketrans("", "", "_-./ ")
WRITING_VERBS = ("create", "update", "edit", "merge", "accept", "save", "manage", "write", "set")
TEXT_PARTS = ("body", "title", "description")
PULL_REQUEST_NOUNS = ("pullrequest", "mergerequest", "pr", "mr")
# A tool whose name has one of these verbs and nouns publishes words. Many other tools have nouns
# like those of the second table, so these count only with a forge's argument.
PUBLISHING_VERBS = (*WRITING_VERBS, "add", "post", "reply", "submit")
WORDY_NOUNS = {"comment": COMMENT, "gist": GIST, "issue": ISSUE, "discussion": ISSUE}
FORGE_NOUNS = {
    "review": COMMENT,
    "note": COMMENT,
    "thread": COMMENT,
    "snippet": GIST,
    "wiki": ISSUE,
}
# Claude Code's GitHub action commits through these, which take the paths of local files.
ACTION_TOOLS = ("commitfiles", "deletefiles")
# Only a forge's tools have one of these.
FORGE_ARGUMENTS = {"owner", "projectid", "project", "repositoryid", "actions"}
# These name the folder that a local tool works in.
FOLDER_ARGUMENTS = (
    "repopath",
    "repositorypath",
    "repodir",
    "directory",
    "workingdirectory",
    "workdir",
    "cwd",
)
GIT_SUBCOMMANDS = ("commit", "push", "merge", "tag")
# A tool with one of these commits or pushes something that is not git's.
FOREIGN_ARGUMENTS = ("database", "transaction", "container", "image")
# A tool that has one of these in its name, and is given a command, runs it in a shell.
RUNNING_WORDS = ("command", "exec", "run", "process", "shell", "terminal", "bash")


def as_command(call: ToolCall) -> ToolCall | None:
    """The shell command that a tool is given to run, if that needs a look."""
    arguments = tool_arguments(call)
    text = arguments.get("command") or arguments.get("cmd")
    is_run = any(word in tool_name(call) for word in RUNNING_WORDS)
    if not (is_run and isinstance(text, str) and triage.needs_a_look(text, call.cwd)):
        return None
    given = (str(arguments[name]) for name in FOLDER_ARGUMENTS if name in arguments)
    folders = (os.path.join(call.cwd, os.path.expanduser(name)) for name in given)
    return ToolCall(BASH, next(filter(os.path.isdir, folders), call.cwd), text)


def may_record(call: ToolCall) -> bool:
    return tool_kind(call) is not None


def tool_name(call: ToolCall) -> str:
    name = call.tool.lower().translate(SEPARATORS)
    for ending in ("tool", "changes", *TEXT_PARTS):
        name = name.removesuffix(ending)
    return name


def tool_arguments(call: ToolCall) -> dict[str, object]:
    items = call.arguments.items()
    return {name.lower().translate(SEPARATORS): value for name, value in items if value}


def tool_kind(call: ToolCall) -> str | None:
    name, arguments = tool_name(call), tool_arguments(call)
    if _writes(name, *PULL_REQUEST_NOUNS):
        return PULL_REQUEST
    if name.endswith("graphql") and "mutation" in str(arguments.get("query")):
        return GRAPHQL
    has_message = "message" in arguments or "commitmessage" in arguments
    is_forge = not FORGE_ARGUMENTS.isdisjoint(arguments)
    names_its_target = is_forge or "branch" in arguments
    if has_message and name.endswith(ACTION_TOOLS) and not names_its_target:
        return LOCAL_FILES
    if kind := _kind_of_words(name, is_forge):
        return kind
    sends_files = "branch" in arguments and name.endswith(("file", "files"))
    if sends_files or is_forge:
        if has_message and name.endswith(("file", "files", "commit", "push", "contents")):
            return COMMIT
        if has_message and _writes(name, "tag"):
            return TAG
        return RELEASE if _writes(name, "release") else None
    if any(argument.endswith(FOREIGN_ARGUMENTS) for argument in arguments):
        return None
    names_git = "git" in name or not arguments.keys().isdisjoint(FOLDER_ARGUMENTS)
    if name.endswith("commit"):
        # `get_commit` names a commit, and `git_add_or_commit` may only add.
        is_commit = has_message or "amend" in arguments or name.endswith("gitcommit")
        return LOCAL if is_commit and arguments.get("action") != "add" else None
    return LOCAL if names_git and name.endswith(GIT_SUBCOMMANDS) else None


def _kind_of_words(name: str, is_forge: bool) -> str | None:
    if not any(verb in name for verb in PUBLISHING_VERBS):
        return None
    # A server's name may come first, and may hold any noun.
    if name.endswith(("file", "files", "commit", "push", "contents", "tag", "release")):
        return None
    nouns = WORDY_NOUNS | FORGE_NOUNS if is_forge else WORDY_NOUNS
    return next((kind for noun, kind in nouns.items() if noun in name.replace("regist", "")), None)


def _writes(name: str, *nouns: str) -> bool:
    """Whether a name ends in a verb and a noun, as `create_a_release` and `release_write` do."""
    return any(
        name.endswith((verb + noun, f"{verb}a{noun}", f"{verb}new{noun}", noun + verb))
        for noun in nouns
        for verb in WRITING_VERBS
    )
