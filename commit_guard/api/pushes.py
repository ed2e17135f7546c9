"""Checking a push against what its destination has. The gate and both other hooks share this."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Iterable, Mapping, Sequence

from commit_guard.api.commits import outcome_of_commits
from commit_guard.api.rewriting import LOCAL_REFS, advise_fix, scope_reaching
from commit_guard.checks import run_checks
from commit_guard.core.change import Change
from commit_guard.core.errors import GuardError
from commit_guard.core.finding import SECRET, Finding, Outcome
from commit_guard.core.policy import Policy
from commit_guard.git.revisions import commits_between, commits_to_push
from commit_guard.git.run import Git
from commit_guard.git.tags import tag_changes

BRANCHES, TAGS = "refs/heads/", "refs/tags/"
PUBLIC_KEY = "commitGuardPublic"
MOST_NAMED = 20
NETWORK_URL = r"(?:[\w+]+://)?(?:[^/]*@)?(?:ssh\.)?([^/:]{2,})(?::\d+/|:|/)/?(.*)"


class Destination:
    """Where a push goes. `remote` is a remote's name or a URL, and `url` is the URL that git uses.

    `held` is what the destination has just said of its refs: an id for each, all zeros for none.
    Otherwise only this clone's remote-tracking branches tell what it has.
    """

    def __init__(
        self, git: Git, remote: str, url: str = "", held: Mapping[str, str] | None = None
    ) -> None:
        self.git = git
        self.held = held or {}
        self._is_this_clone = remote == "."
        self.fetch_urls, push_urls = _remote_urls(git)
        urls = [url] if url else push_urls.get(remote, [remote])
        self._places = {self._place(each) for each in urls}

    def lacks(self, tips: Iterable[str]) -> list[str]:
        """The commits of `tips` that neither it nor a public remote is known to have."""
        public = self._public_remotes()
        options = ["--remotes"] if self._is_this_clone else []
        for name, url in self.fetch_urls.items():
            if name in public:
                options.append(f"--remotes={name}/*")
            elif self._places == {self._place(url)}:
                options += self._tracking_branches(name)
        return commits_between(self.git, tips, self.held.values(), *options)

    def _public_remotes(self) -> set[str]:
        # Only the clone's own file counts, so that `git -c` marks nothing.
        query = ("--local", "--type=bool", "--get-regexp", rf"^remote\..*\.{PUBLIC_KEY}$")
        return set(
            re.findall(r"(?m)^remote\.(.*)\.\w+ true$", self.git.ask("config", *query) or "")
        )

    def _tracking_branches(self, remote: str) -> list[str]:
        """The options that select the remote's branches, but for those that `held` contradicts."""
        prefix = f"refs/remotes/{remote}/"
        selection = f"--glob={prefix}*"
        if not any(ref.startswith(BRANCHES) for ref in self.held):
            return [selection]
        layout = "--format=%(refname) %(objectname) %(symref)"
        listing = self.git.text("for-each-ref", layout, prefix)
        rows = [line.split(" ") for line in listing.splitlines()]
        tracked = {ref: tip for ref, tip, _ in rows}
        reported = {prefix + ref.removeprefix(BRANCHES): tip for ref, tip in self.held.items()}
        stale = {ref for ref, tip in reported.items() if tracked.get(ref) != tip}
        # Its default branch differs or is missing after `git remote set-url`. Then all of them
        # describe another repository.
        if stale & {f"{prefix}main", f"{prefix}master", *(target for _, _, target in rows)}:
            return []
        return [*(f"--exclude={ref}" for ref in sorted(stale & tracked.keys())), selection]

    def _place(self, url: str) -> str:
        """The same text for all the URLs of one repository, whether by SSH or by HTTPS."""
        is_path = ":" not in url or url.startswith(("file:", "/", "."))
        if not is_path and (address := re.fullmatch(NETWORK_URL, url)):
            place = "/".join(address.groups()).lower()
        else:
            place = os.path.realpath(os.path.join(self.git.cwd or ".", url.removeprefix("file://")))
        return place.rstrip("/").removesuffix(".git").rstrip("/")


def _remote_urls(git: Git) -> tuple[dict[str, str], dict[str, list[str]]]:
    """Each remote's URL for fetching, and its URLs for pushing."""
    fetch_urls: dict[str, str] = {}
    push_urls: dict[str, list[str]] = {}
    for name, url, use in re.findall(r"(?m)^(.+)\t(.+) \((fetch|push)\)", git.text("remote", "-v")):
        if use == "fetch":
            fetch_urls[name] = url
        else:
            push_urls.setdefault(name, []).append(url)
    return fetch_urls, push_urls


def outcome_of_push(
    destination: Destination,
    commits: Sequence[str],
    policy: Policy,
    *,
    tags: Iterable[str] = (),
    names: Iterable[str] = (),
    sources: Sequence[str] = (),
    for_agent: bool = False,
) -> Outcome:
    """Check the `commits` that the destination lacks, the `tags`, and the `names` of its new refs.

    A commit that another remote has is not the pusher's to reword, so only its secrets count.
    No baseline exempts those. `sources` are the local refs that are pushed, for the advice.
    """
    git = destination.git
    elsewhere = set(commits).difference(commits_to_push(git, commits))
    try:
        # To send another remote's commits, git would fetch the files that a partial clone lacks.
        outcome = outcome_of_commits(git, commits, policy, is_local_work=not elsewhere)
    except GuardError as error:
        way_out = _how_to_mark_public(destination, min(elsewhere), for_agent) if elsewhere else ""
        raise GuardError(f"{error}{way_out}") from None
    for findings in (outcome.findings, outcome.warnings):
        findings[:] = [it for it in findings if it.kind == SECRET or it.commit not in elsewhere]
    outcome.add(run_checks(tag_changes(git, tags), policy))
    if outcome.findings:
        _advise(destination, outcome.findings, elsewhere, sources, for_agent)
    outcome.add(outcome_of_names(names, policy))
    return outcome


def outcome_of_names(names: Iterable[str], policy: Policy) -> Outcome:
    change = Change(names={"name of a pushed branch or tag": "\n".join(names)})
    outcome = run_checks([change], policy)
    for finding in outcome.reported():
        finding.remedy = "Push it under another name."
    return outcome


def _advise(
    destination: Destination,
    findings: list[Finding],
    elsewhere: set[str],
    sources: Sequence[str],
    for_agent: bool,
) -> None:
    git = destination.git
    names = _names_to_fix(git, findings, sources)
    shared = {finding.commit for finding in findings if finding.commit in elsewhere}
    start = scope_reaching(git, shared)
    untold = set(sorted(shared)[:MOST_NAMED])
    for finding in findings:
        if finding.path and not finding.commit:
            finding.remedy = "A tag names this content directly. Leave that tag out of the push."
            continue
        advise_fix(finding, [*start, *names])
        if finding.commit in untold:
            untold.remove(finding.commit)
            finding.remedy += _how_to_mark_public(destination, finding.commit, for_agent)


def _how_to_mark_public(destination: Destination, commit: str, for_agent: bool) -> str:
    git = destination.git
    holders = git.text(
        "for-each-ref", "--format=%(refname)", f"--contains={commit}", "refs/remotes"
    )
    remotes = [name for name in destination.fetch_urls if f"refs/remotes/{name}/" in holders]
    if not remotes:
        return ""
    cause = (
        f"\nCommit {commit[:12]} is on {remotes[0]}, but as of the last `git fetch` it is not"
        " where you are pushing it."
    )
    if for_agent:
        return f"{cause}\nIf {remotes[0]} is public already, ask the user to make this push."
    command = shlex.join(["git", "config", f"remote.{remotes[0]}.{PUBLIC_KEY}", "true"])
    return f"{cause}\nIf {remotes[0]} is public already, say so once for this clone:\n  {command}"


def _names_to_fix(git: Git, findings: list[Finding], refs: Sequence[str]) -> list[str]:
    """The pushed branches and tags that hold a finding. For the current branch alone, none."""
    current = git.ask("symbolic-ref", "HEAD")
    commits = sorted({finding.commit for finding in findings if finding.commit})
    holders = []
    if contains := [f"--contains={commit}" for commit in commits[:MOST_NAMED]]:
        listing = git.text("for-each-ref", "--format=%(refname)", *contains, *LOCAL_REFS).split()
        pushed = {current if ref == "HEAD" else ref for ref in refs or ["HEAD"]}
        holders = [ref for ref in listing if ref in pushed] or listing[:1]
    # A tag's findings are in the "message of tag NAME" or the "tagger of tag NAME".
    tags = {TAGS + it.part.rpartition(" ")[2] for it in findings if it.part and not it.commit}
    pushed_tags = {ref for ref in refs if ref.startswith(TAGS)}
    if pushed_tags and not tags <= pushed_tags:  # it lies inside another tag, or has another name
        tags = pushed_tags
    holders += sorted(tags.difference(holders))
    if holders == [current]:
        return []
    return [ref.split("/", 2)[-1] for ref in holders[:MOST_NAMED]]
