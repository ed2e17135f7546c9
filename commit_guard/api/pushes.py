"""Checking a push against what its destination has. The gate and both other hooks share this."""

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
# Notes the URL from which a remote's tracking branches came, since git keeps them when it changes.
ORIGIN_KEY = "commitGuardTracks"
UNKNOWN_ORIGIN = "unknown"
MOST_NAMED = 20
NETWORK_URL = r"(?:[\w+]+://)?(?:[^/]*@)?(?:ssh\.)?([^/:]{2,})(?::\d+/|:|/)/?(.*)"


class Remotes:
    """This clone's remotes, and whether their tracking branches still describe them."""

    def __init__(self, git: Git) -> None:
        self.git = git
        listing = git.text("remote", "-v")
        self.fetch_urls = dict(re.findall(r"(?m)^(.+)\t(.+) \(fetch\)", listing))
        self.push_urls = re.findall(r"(?m)^(.+)\t(.+) \(push\)", listing)
        self.noted = self.settings(ORIGIN_KEY)

    def settings(self, key: str, *options: str) -> dict[str, str]:
        """Each remote's value. Only the clone's own file counts, so that `git -c` sets nothing."""
        listing = self.git.ask(
            "config", "--local", *options, "--get-regexp", rf"^remote\..*\.{key}$"
        )
        return dict(re.findall(r"(?m)^remote\.(\S*)\.\w+ (.*)$", listing or ""))

    def place(self, url: str) -> str:
        """The same text for all the URLs of one repository, whether by SSH or by HTTPS."""
        is_path = ":" not in url or url.startswith(("file:", "/", "."))
        if not is_path and (address := re.fullmatch(NETWORK_URL, url)):
            place = "/".join(address.groups()).lower()
        else:
            place = os.path.realpath(os.path.join(self.git.cwd or ".", url.removeprefix("file://")))
        return place.rstrip("/").removesuffix(".git").rstrip("/")

    def has_moved(self, name: str) -> bool:
        """Whether the remote's tracking branches came from another URL than it has now."""
        origin = self.noted.get(name) or self._cloned_from(name)
        return bool(origin) and self.place(origin) != self.place(self.fetch_urls[name])

    def _cloned_from(self, name: str) -> str:
        reflog = self.git.ask("log", "-g", "--format=%gs", f"refs/remotes/{name}/HEAD", "--")
        if not (entry := re.search(r"(?m)^clone: from (.+)", reflog or "")):
            return ""
        return self.git.text("ls-remote", "--get-url", "--", entry[1])  # only applies `insteadOf`

    def last_fetched(self, name: str) -> list[str]:
        """The tips that the last fetch found, if it was from the remote's present URL."""
        path = self.git.text("rev-parse", "--git-path", "FETCH_HEAD")
        try:
            with open(os.path.join(self.git.cwd or ".", path), errors="surrogateescape") as file:
                entries = re.findall(r"(?m)^(\w+)\t.*' of (.+)", file.read())
        except FileNotFoundError:
            return []
        place = self.place(self.fetch_urls[name])
        return [tip for tip, url in entries if self.place(url) == place]

    def note_origins(self) -> None:
        """Note each remote's URL. A new one counts once a fetch has confirmed all its branches."""
        for name, url in self.fetch_urls.items():
            origin = re.sub(r"(?<=://)[^/]*@", "", url)  # it may hold a password
            if self.has_moved(name):
                tracked = self.git.text("rev-parse", f"--remotes={name}/*").split()
                if commits_between(self.git, tracked, self.last_fetched(name)):
                    origin = UNKNOWN_ORIGIN
            if origin != self.noted.get(name):
                self.git.ask("config", "--local", f"remote.{name}.{ORIGIN_KEY}", origin)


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
        self.remotes = Remotes(git)
        self._is_this_clone = remote == "."
        urls = [url] if url else [each for name, each in self.remotes.push_urls if name == remote]
        self._places = set(map(self.remotes.place, urls or [remote]))

    def is_remote(self, name: str) -> bool:
        return self._places == {self.remotes.place(self.remotes.fetch_urls[name])}

    def lacks(self, tips: Iterable[str]) -> list[str]:
        """The commits of `tips` that neither it nor a public remote is known to have."""
        marks = self.remotes.settings(PUBLIC_KEY, "--type=bool")
        known = list(self.held.values())
        options = ["--remotes"] if self._is_this_clone else []
        for name in self.remotes.fetch_urls:
            is_public = marks.get(name) == "true"
            if not (is_public or self.is_remote(name)):
                continue
            if self.remotes.has_moved(name):
                known += self.remotes.last_fetched(name)
            elif is_public:
                options.append(f"--remotes={name}/*")
            else:
                options += self._tracking_branches(name)
        return commits_between(self.git, tips, known, *options)

    def _tracking_branches(self, remote: str) -> list[str]:
        """The options that select the remote's branches, except those that `held` contradicts."""
        prefix = f"refs/remotes/{remote}/"
        layout = "--format=%(refname) %(objectname) %(symref)"
        listing = self.git.text("for-each-ref", layout, prefix)
        rows = [line.split(" ") for line in listing.splitlines()]
        tracked = {ref: tip for ref, tip, _ in rows}
        reported = {prefix + ref.removeprefix(BRANCHES): tip for ref, tip in self.held.items()}
        stale = {ref for ref, tip in reported.items() if tracked.get(ref) != tip}
        # With another default branch, it may be a new repository under the old URL.
        if stale & {f"{prefix}main", f"{prefix}master", *(target for _, _, target in rows)}:
            return []
        exclusions = [f"--exclude={ref}" for ref in sorted(stale & tracked.keys())]
        return [*exclusions, f"--glob={prefix}*"]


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
        way_out = _if_published(destination, min(elsewhere), for_agent) if elsewhere else ""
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
            finding.remedy += _if_published(destination, finding.commit, for_agent)


def _if_published(destination: Destination, commit: str, for_agent: bool) -> str:
    """Advice on a commit that a remote-tracking branch holds, and that may be public already."""
    remotes = destination.remotes
    query = ("--format=%(refname)", f"--contains={commit}", "refs/remotes")
    holders = destination.git.text("for-each-ref", *query)
    name = next((name for name in remotes.fetch_urls if f"refs/remotes/{name}/" in holders), None)
    if name is None:
        return ""
    if destination.is_remote(name) or remotes.has_moved(name):
        return (
            f"\nCommit {commit[:12]} was on {name}, which has changed since, or has a new URL."
            f"\nTo learn what it has now:\n  git fetch --prune {shlex.quote(name)}"
        )
    cause = (
        f"\nCommit {commit[:12]} is on {name}, but as of the last `git fetch` it is not where you"
        f" are pushing it.\nIf {remotes.place(remotes.fetch_urls[name])} is public already,"
    )
    if for_agent:
        return f"{cause} ask the user to make this push."
    command = shlex.join(["git", "config", f"remote.{name}.{PUBLIC_KEY}", "true"])
    return f"{cause} say so once for this clone:\n  {command}"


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
