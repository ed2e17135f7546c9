"""Which calls of the forges' REST and GraphQL interfaces commit, tag, describe or comment."""

import json
import re
from urllib.parse import parse_qsl, unquote

from commit_guard.hook.predict.forges.request import Fields, Request
from commit_guard.hook.predict.prediction import (
    COMMENT,
    COMMIT,
    GIST,
    ISSUE,
    PULL_REQUEST,
    RELEASE,
    TAG,
)
from commit_guard.shell.syntax import UNKNOWN

# An unknown part of the address may stand for both owner and name.
_GITHUB = rf"(?:^|/)repos/(?P<project>[^/]+/[^/]+|{UNKNOWN})/|^{UNKNOWN}/"
_GITLAB = rf"(?:^|/)projects/(?P<project>[^/]+)/|^{UNKNOWN}/"
# Each is a forge, the rest of the address, and what it records.
ROUTES = (
    (_GITHUB, r"contents/(?P<path>.+)", COMMIT),
    (_GITHUB, r"git/(?:blobs|trees|commits)|merges", COMMIT),
    (_GITHUB, r"git/tags", TAG),
    (_GITHUB, r"pulls(?:/[^/]+(?:/merge)?)?", PULL_REQUEST),
    (_GITHUB, r"releases(?:/[^/]+)?", RELEASE),
    (_GITLAB, r"repository/files/(?P<path>.+)", COMMIT),
    (_GITLAB, r"repository/(?:commits(?:/[^/]+/cherry_pick)?|submodules/.+)", COMMIT),
    (_GITLAB, r"repository/tags", TAG),
    (_GITLAB, r"merge_requests(?:/[^/]+(?:/merge)?)?", PULL_REQUEST),
    (_GITLAB, r"releases(?:/[^/]+)?", RELEASE),
    (_GITHUB, r"(?:.+/)?(?:comments|reviews)(?:/.+)?", COMMENT),
    (_GITHUB, r"(?:issues|discussions|milestones|labels|statuses|check-runs)(?:/[^/]+)?", ISSUE),
    (_GITLAB, r".+/(?:notes|draft_notes|discussions|comments)(?:/.+)?", COMMENT),
    (_GITLAB, r"(?:issues|milestones|wikis|labels|statuses)(?:/[^/]+)?", ISSUE),
    (r"(?:^|/)(?P<project>)", r"(?:gists|snippets)(?:/.+)?", GIST),
)
# A mutation with one of these in its name publishes words, but commits none.
WORDY_MUTATION = r"\b[a-z]\w*(?:Comment|Review|Issue|Discussion|Note|Snippet)\w*\s*\("
MUTATIONS = {
    "createCommitOnBranch": (COMMIT, "base64"),
    **dict.fromkeys(("mergeBranch", "commitCreate"), (COMMIT, "text")),
    **dict.fromkeys(("releaseCreate", "releaseUpdate"), (RELEASE, "text")),
    **dict.fromkeys(
        (
            *("createPullRequest", "updatePullRequest", "mergePullRequest", "revertPullRequest"),
            "enablePullRequestAutoMerge",
            *("mergeRequestCreate", "mergeRequestUpdate", "mergeRequestAccept"),
        ),
        (PULL_REQUEST, "text"),
    ),
}
GRAPHQL_TOKEN = (
    r'(?P<open>[({])|(?P<close>[)}])|\b(?P<name>\w+)\s*:\s*(?:"""(?P<block>.*?)"""'
    r'|(?P<string>"(?:\\.|[^"\\])*")|\$(?P<variable>\w+)|(?P<word>BASE64|TEXT))'
)


def request_to(address: str, fields: Fields) -> Request | None:
    """What a call that writes to this address would record, if anything."""
    path, _, query = address.partition("?")
    fields = dict(parse_qsl(query)) | fields
    if path.rpartition("/")[2] == "graphql":
        return graphql_request(fields)
    for forge, route, action in ROUTES:
        if match := re.search(f"(?:{forge})(?:{route})/?$", path):
            parts = {name: unquote(part or "") for name, part in match.groupdict().items()}
            if "path" in parts:
                fields = fields | {"path": parts["path"]}
            encoding = "base64" if forge == _GITHUB and "path" in parts else "text"
            # The clients fill a placeholder in from the clone.
            project = "" if parts["project"].startswith(("{", ":")) else parts["project"]
            return Request(action, fields, encoding=encoding, project=project)
    if path.endswith(UNKNOWN) and "message" in fields:
        return Request(COMMIT, fields, encoding="base64", project=UNKNOWN)
    return None


def graphql_request(fields: Fields) -> Request | None:
    """`gh` and `glab` send every field but the query as a variable."""
    query, given = fields.get("query"), fields.get("variables")
    if not isinstance(query, str):
        return None
    called = [name for name in re.findall(r"\b(\w+)\s*\(", query) if name in MUTATIONS]
    variables = fields | as_fields(given)
    if not called:
        is_wordy = "mutation" in query and re.search(WORDY_MUTATION, query)
        return Request(COMMENT, variables) if is_wordy else None
    action, encoding = MUTATIONS[min(called, key=list(MUTATIONS).index)]
    objects = [value for value in variables.values() if isinstance(value, dict | list)]
    if given is not None:
        objects = [value for value in objects if value is not given]
    return Request(action, [*_literal_objects(query, variables), *objects], encoding=encoding)


def _literal_objects(query: str, variables: Fields) -> list[Fields]:
    """The text fields of each pair of braces or parentheses in the query."""
    objects: list[Fields] = []
    enclosing: list[Fields] = []
    for token in re.finditer(GRAPHQL_TOKEN, query, re.DOTALL):
        if token["open"]:
            objects.append({})
            enclosing.append(objects[-1])
        elif token["close"]:
            del enclosing[-1:]
        elif enclosing:
            value = (
                _unquoted(token["string"]) if token["string"] else token["block"] or token["word"]
            )
            value = variables.get(token["variable"], value)
            if isinstance(value, str):
                enclosing[-1][token["name"]] = value
    return objects


def _unquoted(string: str) -> str:
    try:
        return str(json.loads(string, strict=False))
    except ValueError:
        return string[1:-1]


def as_fields(value: object) -> Fields:
    """A JSON object, given as such or as text. Anything else has no fields."""
    if isinstance(value, str):
        try:
            value = json.loads(value.removeprefix("\ufeff"), strict=False)
        except ValueError:
            return {}
    return value if isinstance(value, dict) else {}
