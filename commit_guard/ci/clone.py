"""A CI job's clone, which often lacks the base branch and all but one commit."""

import os
import re
from collections.abc import Sequence

from commit_guard.api.commits import shallow_commits
from commit_guard.core.errors import GuardError
from commit_guard.core.paths import is_within, work_tree_around
from commit_guard.git.changes import list_commits
from commit_guard.git.repository import Repository
from commit_guard.git.revisions import describe_each
from commit_guard.git.run import Git, GitError

FULL_CLONE = (
    "Clone the whole history: set `fetch-depth: 0` for actions/checkout or `GIT_DEPTH: 0` on "
    "GitLab, or run `git fetch --unshallow`."
)
# Most branches need only the first step. After the last, the whole history is fetched.
DEEPENING_STEPS = (64, 1024)
MOST_LFS_PATHS = 200  # on one command line
COMMIT_ID = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")


class Clone:
    """The repository in the current folder. It fetches what it lacks, from its own remotes only."""

    def __init__(self) -> None:
        self.git = Git(env=os.environ | _checkout_of_job(), online=True)
        self.repository = Repository(self.git)
        self.remotes = self.git.text("remote").split()
        self.remote = "origin" if "origin" in self.remotes else next(iter(self.remotes), None)
        self.fetch_error = "" if self.remote else "The clone has no remote to fetch from."

    def commit(self, name: str) -> str | None:
        """The commit that an id, or any revision that is already here, stands for."""
        if COMMIT_ID.fullmatch(name) and not self._resolve(name):
            self._fetch([name])
        return self._resolve(name)

    def branch(self, name: str, remote: str | None = None) -> str | None:
        """The tip of the remote's branch. Neither a tag nor a local branch can stand in for it."""
        remote = remote or self.remote
        if not remote:
            return self._resolve(f"refs/heads/{name}")
        tracking = f"refs/remotes/{remote}/{name}"
        # A shallow checkout updates one ref. Any other is left over from an earlier job.
        wanted = self._is_shallow() or not self._resolve(tracking)
        if wanted and self.git.ask("check-ref-format", tracking) is not None:
            source = name if name == "HEAD" else f"refs/heads/{name}"
            self._fetch([f"+{source}:{tracking}"], remote=remote)
        return self._resolve(tracking)

    def revision(self, name: str) -> str | None:
        """The commit that a person's base names: `origin/main`, `main`, a tag, an id, `HEAD~3`."""
        if relative := re.fullmatch(r"([^~^]+)([~^].*)", name):
            start = self.revision(relative[1])
            if start and not self._resolve(start + relative[2]) and self._is_shallow():
                self._deepen([start], None)
            return start and self._resolve(start + relative[2])
        for remote in self.remotes:
            for prefix in (f"{remote}/", f"refs/remotes/{remote}/"):
                if name.startswith(prefix):
                    return self.branch(name.removeprefix(prefix), remote)
        found = self._resolve(f"refs/heads/{name}") or self.commit(name)
        if found or name.startswith(("HEAD", "@")):
            return found
        return self.branch(name.removeprefix("refs/heads/")) or self.tag(name)

    def tag(self, name: str) -> str | None:
        """The commit of a tag, which is fetched if need be."""
        ref = f"refs/tags/{name.removeprefix('refs/tags/')}"
        earlier_error = self.fetch_error
        if not self._resolve(ref) and self.git.ask("check-ref-format", ref) is not None:
            self._fetch([f"{ref}:{ref}"])
        self.fetch_error = earlier_error or self.fetch_error
        return self._resolve(ref)

    def is_ancestor(self, commit: str, descendant: str) -> bool:
        return self.git.ask("merge-base", "--is-ancestor", commit, descendant) is not None

    def commits(self, head: str, bases: Sequence[str]) -> list[str]:
        """Every commit of `head` that no base has, parents first. Deepens the clone as needed."""
        steps = [*DEEPENING_STEPS, None]
        while True:
            commits = list_commits(self.git, [head, "--not", *bases])
            edge = shallow_commits(self.repository)
            is_cut = not edge.isdisjoint(commits)
            if not (is_cut or self._bases_may_hide(commits, bases, edge)):
                return commits
            if steps:
                self._deepen([head, *bases], steps.pop(0))
            elif is_cut:
                problem = "the clone is shallow, so it lacks commits that must be checked"
                raise self.failure(problem, FULL_CLONE)
            else:
                return commits  # at worst, these are more than the branch's own

    def fetch_lfs(self, commit: str, paths: Sequence[str]) -> None:
        """Download what Git LFS stores for these files of a commit. It may fail."""
        if not self.remote:
            return
        url = self.git.text("remote", "get-url", "--", self.remote)
        if url.startswith("http"):
            url = url.rstrip("/").removesuffix(".git") + ".git/info/lfs"
        patterns = ",".join("/" + re.sub(r"[^\w./-]", "*", path) for path in paths)
        selection = (f"--include={patterns if len(paths) <= MOST_LFS_PATHS else ''}", "--exclude=")
        # Without the setting, the branch's .lfsconfig could send the request to any host.
        self.git.ask("-c", f"lfs.url={url}", "lfs", "fetch", *selection, "--", self.remote, commit)

    def failure(self, problem: str, fix: str) -> GuardError:
        return GuardError("\n".join(filter(None, [f"{problem}.", self.fetch_error, fix])))

    def _bases_may_hide(self, commits: list[str], bases: Sequence[str], edge: set[str]) -> bool:
        """Whether some of `commits` may belong to a base whose history the clone has cut off."""
        if not (edge and commits and bases):
            return False
        ends = edge.intersection(list_commits(self.git, ["--max-parents=0", *bases]))
        return bool(ends) and max(self._dates(list(ends))) > min(self._dates(commits))

    def _dates(self, commits: list[str]) -> list[int]:
        return [int(line.split()[0]) for line in describe_each(self.git, commits, "--timestamp")]

    def _deepen(self, tips: list[str], step: int | None) -> None:
        depth = self._depth(step) if step else "--unshallow"
        # The remote does not know a commit that the job made itself, but it knows its branches.
        if not self._fetch(tips, depth) and not step:
            self._fetch([], depth)

    def _depth(self, step: int) -> str:
        """A depth counts from the tips, so one that is too small would take commits away."""
        return f"--depth={int(self.git.text('rev-list', '--count', '--all')) + step}"

    def _is_shallow(self) -> bool:
        return bool(shallow_commits(self.repository))

    def _resolve(self, name: str) -> str | None:
        return self.git.ask("rev-parse", "--verify", "-q", "--end-of-options", f"{name}^{{commit}}")

    def _fetch(self, refs: list[str], depth: str = "", remote: str | None = None) -> bool:
        if not (remote := remote or self.remote):
            return False
        options = ["--quiet", "--no-tags", "--no-recurse-submodules", "--no-auto-gc"]
        if self._is_shallow():
            options.append(depth or self._depth(DEEPENING_STEPS[0]))
        try:
            self.git.run("fetch", *options, "--", remote, *refs)
        except GitError as error:
            # A job's remote URL may carry its token.
            cause = re.sub(r"://[^/\s]*@", "://", str(error).removeprefix("git failed: "))
            self.fetch_error = f"Fetching from {remote} failed: {cause}"
            return False
        return True


def _checkout_of_job() -> dict[str, str]:
    """In a container, another user owns the job's checkout, and git uses it only if told its place.

    Unlike `-c safe.directory`, that works with every git.
    """
    workspace = os.environ.get("GITHUB_WORKSPACE") or os.environ.get("CI_PROJECT_DIR")
    top = work_tree_around(".")
    if not (workspace and top and is_within(top, workspace)) or "GIT_DIR" in os.environ:
        return {}
    return {"GIT_DIR": os.path.join(top, ".git"), "GIT_WORK_TREE": top}
