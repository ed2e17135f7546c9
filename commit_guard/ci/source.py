"""Web addresses of repositories, and telling a contributor how to get this copy, or do without."""

import json
import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from commit_guard.api.rewriting import STEP_INDENT

# Any user name or token is left out, and so is all that YAML or a shell would read specially.
REMOTE_URL = re.compile(
    r"(?:(?P<scheme>[\w+]+)://)?(?:[^/]*@)?(?P<host>\w[\w.-]*)(?(scheme)(?P<port>:\d+)?/|:)"
    r"/?(?P<path>\w[\w./-]*?)(?:\.git)?/?",
    re.ASCII,
)
# Such as ssh.github.com and altssh.gitlab.com, and the alias github.com-work.
PUBLIC_SSH_HOST = re.compile(r"(?:.*\.)?(github\.com|gitlab\.com)(?:[-_].*)?")
DOMAIN = re.compile(r"[\w.-]+\.(?:[a-z]{2,}|\d+)")


@dataclass
class Address:
    """`site` is a scheme, a host and perhaps a port."""

    site: str
    path: str


@dataclass
class Source(Address):
    commit: str

    @property
    def requirement(self) -> str:
        return f"git+{self.site}/{self.path}@{self.commit}"


class Remote:
    """The main remote of the clone in a folder."""

    def __init__(self, folder: str | Path) -> None:
        # GitPython cannot be imported where there is no git, which the caller reports better.
        from git.cmd import Git as Commands

        self._git = Commands(folder)
        names = self._ask("remote").split()
        self._name = names[0] if names and "origin" not in names else "origin"

    def address(self) -> Address | None:
        return web_address(self._ask("remote", "get-url", "--", self._name))

    def default_branch(self) -> str:
        prefix = f"refs/remotes/{self._name}/"
        for name in ("HEAD", "main", "master"):
            ref = self._ask("rev-parse", "-q", "--verify", "--symbolic-full-name", prefix + name)
            if ref:
                return ref.removeprefix(prefix)
        return self._ask("symbolic-ref", "--short", "HEAD") or "main"

    def last_pushed(self, commit: str) -> str:
        return self._ask("merge-base", commit, "@{upstream}")

    def _ask(self, command: str, *arguments: str) -> str:
        return str(getattr(self._git, command)(*arguments, with_exceptions=False))


def own_source(*, through_clone: bool = True) -> Source | None:
    """From pip's record: a git URL, or a local clone and the last commit that its upstream has."""
    try:
        text = metadata.distribution("commit-guard").read_text("direct_url.json")
    except metadata.PackageNotFoundError:
        return None
    record = json.loads(text or "{}")
    url, commit = record.get("url", ""), record.get("vcs_info", {}).get("commit_id")
    if url.startswith("file:"):
        folder = Path(url2pathname(urlsplit(url).path))
        if not (through_clone and (folder / ".git").exists()):
            return None
        remote = Remote(folder)
        address, commit = remote.address(), remote.last_pushed(commit or "HEAD")
    else:
        address = web_address(url)
    return Source(address.site, address.path, commit) if address and commit else None


def web_address(url: str) -> Address | None:
    """Where a machine without the user's SSH settings finds the repository, if that is known."""
    if not (found := REMOTE_URL.fullmatch(url)):
        return None
    host = found["host"].lower()
    if found["scheme"] in ("http", "https"):
        return Address(f"{found['scheme']}://{host}{found['port'] or ''}", found["path"])
    web_host = _web_host(host)
    return Address(f"https://{web_host}", found["path"]) if web_host else None


def _web_host(ssh_host: str) -> str | None:
    if public := PUBLIC_SSH_HOST.fullmatch(ssh_host):
        return public[1]
    real_host = _behind_alias(ssh_host)
    if public := PUBLIC_SSH_HOST.fullmatch(real_host):
        return public[1]
    # A domain's own name is the one in its certificate, wherever SSH is told to connect.
    return next(filter(DOMAIN.fullmatch, (ssh_host, real_host)), None)


def _behind_alias(host: str) -> str:
    """`ssh -G` prints the settings for a host, and connects to nothing."""
    if not (ssh := shutil.which("ssh")):
        return host
    settings = subprocess.run([ssh, "-G", host], capture_output=True, text=True, input="").stdout
    found = re.search(r"(?m)^hostname (\S+)", settings)
    return found[1] if found else host


def without_our_program(fork_point: str | None, *push: str) -> list[str]:
    """Lines on installing it, and on cleaning the commits after `fork_point` with git alone."""
    lines = []
    if requirement := _requirement():
        lines += ["To install commit-guard:", f"{STEP_INDENT}pipx install {requirement}"]
    if fork_point:
        steps = (f"git reset --soft {fork_point[:12]}", "git commit --all", *push)
        lines.append(
            "Without commit-guard, take the findings out of your files, then replace your commits"
            " with one, under your own name and with a new message:"
        )
        lines += [STEP_INDENT + step for step in steps]
    return lines


def _requirement() -> str | None:
    # The action is installed from a folder, so it names its own repository.
    repository, _, ref = os.environ.get("COMMIT_GUARD_ACTION", "").partition("@")
    if repository and ref and (site := os.environ.get("GITHUB_SERVER_URL")):
        return f"git+{site}/{repository}@{ref}"
    source = own_source(through_clone=False)
    return source.requirement if source else None
