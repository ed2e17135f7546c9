"""What an MCP tool records. Argument names are in lower case here, without separators."""

import json
import os
import shlex
from pathlib import Path

from commit_guard.core.paths import from_git_bash, relative_path
from commit_guard.core.policy import is_policy_path
from commit_guard.core.verdict import ToolCall
from commit_guard.git.scratch import Scratch
from commit_guard.hook import mcp
from commit_guard.hook.predict import predict
from commit_guard.hook.predict.forges.api import graphql_request
from commit_guard.hook.predict.forges.request import Fields, Request, repository_around
from commit_guard.hook.predict.prediction import COMMIT, Prediction
from commit_guard.shell.syntax import UNKNOWN

# For each subcommand, the arguments that stand for one of git's flags.
FLAGS = {
    "commit": {
        "all": "--all",
        "amend": "--amend",
        "dryrun": "--dry-run",
        "signoff": "--signoff",
        "noverify": "--no-verify",
        "allowempty": "--allow-empty",
    },
    "push": {
        "all": "--all",
        "tags": "--tags",
        "followtags": "--follow-tags",
        "delete": "--delete",
        "noverify": "--no-verify",
        "dryrun": "--dry-run",
    },
    "merge": {"squash": "--squash", "abort": "--abort", "noverify": "--no-verify"},
    "tag": {},
}


def predict_tool(call: ToolCall, scratch: Scratch) -> list[Prediction]:
    kind, arguments = mcp.tool_kind(call), mcp.tool_arguments(call)
    if kind == mcp.LOCAL:
        subcommand = next(it for it in mcp.GIT_SUBCOMMANDS if mcp.tool_name(call).endswith(it))
        return _git_predictions(call, subcommand, arguments, scratch)
    if kind == mcp.LOCAL_FILES:
        return [_commit_of_local_files(call, _with_parsed_lists(arguments))]
    request = None
    if kind == mcp.GRAPHQL:
        request = graphql_request(arguments)
    elif kind:
        names = (arguments.get(name) for name in ("owner", "repo", "projectid", "project"))
        project = "/".join(str(name) for name in names if name) or UNKNOWN
        request = Request(kind, _with_parsed_lists(arguments), project=project)
    return [request.prediction(repository_around(call.cwd))] if request else []


def _commit_of_local_files(call: ToolCall, arguments: Fields) -> Prediction:
    """The tool reads each file from the work tree, ignored or not, and sends it to the forge."""
    repository = repository_around(call.cwd)
    top = (repository and repository.top) or call.cwd
    request = Request(COMMIT, arguments)
    for name in _words(arguments, "files"):
        # A leading slash may stand for the top of the work tree.
        places = [os.path.join(top, it) for it in (name, name.lstrip("/"))]
        for location in filter(os.path.isfile, dict.fromkeys(places)):
            path = relative_path(location, top)
            if is_policy_path(path):
                request.files.append((path, Path(location).read_bytes()))
            else:
                request.files_on_disk.append((path, location))
    return request.prediction(repository)


def _with_parsed_lists(arguments: Fields) -> Fields:
    """Models sometimes give a list of files as JSON text, which servers then parse."""
    parsed = {}
    for name in ("files", "actions"):
        if isinstance(text := arguments.get(name), str):
            try:
                parsed[name] = json.loads(text)
            except ValueError:
                parsed[name] = {"content": text}
    return arguments | parsed


def _git_predictions(
    call: ToolCall, subcommand: str, arguments: Fields, scratch: Scratch
) -> list[Prediction]:
    """The tool is predicted as the git commands that it stands for."""
    given = _words(arguments, *mcp.FOLDER_ARGUMENTS, "path", "repo", "repository")
    folder = os.path.join(call.cwd, os.path.expanduser(from_git_bash(given[0] if given else ".")))
    lines = [["git", subcommand, *_options(subcommand, arguments)]]
    if subcommand == "commit" and (files := _words(arguments, "files", "filestostage", "paths")):
        lines.insert(0, ["git", "add", "--", *files])
    # The server's idea of a relative folder, or of its own container's, may not be ours.
    start = folder if os.path.isdir(folder) else call.cwd
    readings = predict("\n".join(map(shlex.join, lines)), start, scratch, project=call.cwd)
    found = [prediction for _, predictions in readings for prediction in predictions]
    for prediction in found:
        prediction.runs_as_seen = False  # a server may commit through a library, past the gate
    if not found and "dryrun" not in arguments:
        words = {"message": "\n\n".join([*_words(arguments, "message", "commitmessage"), UNKNOWN])}
        found.append(Request(COMMIT, words).prediction(None))
    return found


def _options(subcommand: str, arguments: Fields) -> list[str]:
    options = [flag for name, flag in FLAGS[subcommand].items() if name in arguments]
    options += [f"--message={text}" for text in _words(arguments, "message", "commitmessage")]
    if subcommand == "commit":
        if isinstance(author := arguments.get("author"), dict):
            author = f"{author.get('name', '')} <{author.get('email', '')}>"
        options += [f"--author={author}"] if author else []
        options += [f"--file={name}" for name in _words(arguments, "file")]
        return [*options, "--", *_words(arguments, "pathspec")]
    if subcommand == "push":
        remote = _words(arguments, "remote") or ["origin"]
        return [*options, "--", *remote, *_words(arguments, "branch", "refspec", "ref")]
    return [*options, "--", *_words(arguments, "branch", "tagname", "name")]


def _words(arguments: Fields, *names: str) -> list[str]:
    """The texts that these arguments hold, singly or in lists."""
    values = (arguments.get(name) for name in names)
    items = (item for value in values for item in (value if isinstance(value, list) else [value]))
    return [item for item in items if isinstance(item, str)]
