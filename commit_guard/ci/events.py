"""What started a job of GitHub Actions or GitLab, read without a token."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from commit_guard.core.errors import GuardError

DESCRIPTION = "merge request description"


@dataclass
class Proposal:
    """A pull request, a merge request, or an entry of a merge queue.

    `base` may lag behind the tip of `base_branch`. `texts` are the title and the description,
    by the names that reports call them. `cut_text` names the one that the service cut short.
    """

    head: str
    base: str | None
    base_branch: str | None
    texts: dict[str, str | None] = field(default_factory=dict)
    cut_text: str | None = None


@dataclass
class Push:
    """`before` is None for a new ref, `after` for a deleted one, and `branch` for a tag."""

    before: str | None
    after: str | None
    branch: str | None
    default_branch: str | None
    tag: str | None = None


@dataclass
class OtherRun:
    """A job that no new commit started, such as a scheduled one."""

    default_branch: str | None


Event = Proposal | Push | OtherRun


def commit_or_none(commit: str | None) -> str | None:
    """Git and the services write "no commit" as an id of zeros."""
    return commit if commit and commit.strip("0") else None


def read_event(env: Mapping[str, str]) -> Event | None:
    if env.get("GITHUB_ACTIONS") == "true" and (path := env.get("GITHUB_EVENT_PATH")):
        try:
            return _github_event(json.loads(Path(path).read_bytes()), env)
        except ValueError:
            raise GuardError(f"the event in {path} is not valid JSON") from None
        except (AttributeError, KeyError, TypeError):
            raise GuardError(f"the event in {path} does not name its commits") from None
    return _gitlab_event(env) if env.get("GITLAB_CI") == "true" else None


def _github_event(payload: dict[str, Any], env: Mapping[str, str]) -> Event:
    name = env.get("GITHUB_EVENT_NAME", "")
    if "pull_request" in payload or name.startswith("pull_request"):
        request = payload["pull_request"]
        texts = {
            "pull request title": request.get("title"),
            "pull request description": request.get("body"),
        }
        return Proposal(
            # What is checked out is GitHub's trial merge or, for pull_request_target, the base.
            head=request["head"]["sha"],
            base=request["base"]["sha"],
            base_branch=request["base"].get("ref"),
            texts=texts,
        )
    if name == "merge_group":
        group = payload["merge_group"]
        return Proposal(group["head_sha"], group["base_sha"], base_branch=None)
    default_branch = payload.get("repository", {}).get("default_branch")
    if name == "push":
        ref = payload.get("ref") or env["GITHUB_REF"]
        return Push(
            before=commit_or_none(payload["before"]),
            after=commit_or_none(payload["after"]),
            branch=ref.removeprefix("refs/heads/") if ref.startswith("refs/heads/") else None,
            default_branch=default_branch,
            tag=ref.removeprefix("refs/tags/") if ref.startswith("refs/tags/") else None,
        )
    return OtherRun(default_branch)


def _gitlab_event(env: Mapping[str, str]) -> Event:
    head = env.get("CI_COMMIT_SHA") or "HEAD"
    if request := _starting_with("CI_MERGE_REQUEST_", env):
        # A pipeline in a fork sees the fork's branches, which the author can move.
        in_fork = request.get("PROJECT_ID") not in (None, env.get("CI_PROJECT_ID"))
        return _merge_request(request, head, in_fork=in_fork)
    if request := _starting_with("CI_EXTERNAL_PULL_REQUEST_", env):
        return _merge_request(request, head, in_fork=False)
    default_branch = env.get("CI_DEFAULT_BRANCH")
    if env.get("CI_PIPELINE_SOURCE", "push") != "push":
        return OtherRun(default_branch)
    if tag := env.get("CI_COMMIT_TAG"):
        return Push(None, head, None, default_branch, tag)
    branch = env.get("CI_COMMIT_BRANCH") or env.get("CI_COMMIT_REF_NAME")
    # A branch's last pipeline may decide its merge, so a clean push must not hide an earlier one.
    is_merge_target = branch == default_branch or env.get("CI_COMMIT_REF_PROTECTED") == "true"
    before = commit_or_none(env.get("CI_COMMIT_BEFORE_SHA")) if is_merge_target else None
    return Push(before, head, branch, default_branch)


def _starting_with(prefix: str, env: Mapping[str, str]) -> dict[str, str]:
    return {
        name.removeprefix(prefix): value
        for name, value in env.items()
        if name.startswith(prefix) and value
    }


def _merge_request(request: dict[str, str], checked_out: str, *, in_fork: bool) -> Proposal:
    texts = {"merge request title": request.get("TITLE"), DESCRIPTION: request.get("DESCRIPTION")}
    return Proposal(
        # The two branches' ids are set where what is checked out is a trial merge.
        head=request.get("SOURCE_BRANCH_SHA", checked_out),
        base=request.get("TARGET_BRANCH_SHA") or request.get("DIFF_BASE_SHA"),
        base_branch=None if in_fork else request.get("TARGET_BRANCH_NAME"),
        texts=texts,
        cut_text=DESCRIPTION if request.get("DESCRIPTION_IS_TRUNCATED") == "true" else None,
    )
