"""The CI job that `init` writes, and the address and commit that it installs."""

import json
import os
import shutil

import pytest
import yaml
from branches import build, commit_of
from in_process import run_here
from support import PROJECT

from commit_guard import __version__
from commit_guard.ci import source
from commit_guard.install.adoption import adopt, ci_files

OLD, NEW = "1" * 40, "2" * 40


@pytest.fixture
def adopted(inside, monkeypatch):
    """Adopts a clone of `remote` with a copy from `site`, and returns what is printed."""

    def run(remote, site, commit=NEW):
        ours = source.Source(site, "acme/commit-guard", commit)
        monkeypatch.setattr(ci_files, "own_source", lambda: ours)
        inside.must(f"git remote set-url origin {remote}")
        return "\n".join(adopt(".", warn=False, dry_run=False))

    return run


@pytest.mark.parametrize(
    ("remote", "step", "told"),
    [
        ("git@github.com-work:a/b.git", "uses: acme/commit-guard@", "private, share its action"),
        ("https://me@github.example.org/a/b", "git+https://github.com/acme/", "a credential"),
    ],
)
def test_a_github_remote_gets_a_workflow(inside, adopted, remote, step, told):
    assert told in adopted(remote, "https://github.com")
    text = (inside.cwd / ci_files.GITHUB_FILE).read_text()
    assert yaml.safe_load(text)[True]["push"]["branches"] == ["main"]
    assert step in text
    assert "has a job already" in adopted(remote, "https://github.com")


def test_a_gitlab_job_joins_the_other_jobs_and_is_the_example(inside, adopted):
    remote = "ssh://git@gitlab.com:22/a/b/c.git"
    path = inside.write(ci_files.GITLAB_FILE, "# To do: commit-guard\r\nmake: {script: make}\r\n")
    adopted(remote, "https://github.com")
    jobs = yaml.safe_load(path.read_text().replace("acme", "OWNER").replace(NEW, "main"))
    example = yaml.safe_load((PROJECT / "examples/gitlab-ci.yml").read_text())
    assert (jobs["commit-guard"], "make" in jobs) == (example["commit-guard"], True)
    assert path.read_bytes().count(b"\n") == path.read_bytes().count(b"\r\n")
    path.unlink()
    assert "Job token permissions" in adopted(remote, "https://gitlab.com")
    alone = yaml.safe_load(path.read_text())
    assert ("stage" in alone["commit-guard"], "workflow" in alone) == (False, True)
    assert run_here(inside, "check").returncode == 0


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            f"- uses: actions/checkout@v5\n- uses: acme/commit-guard@{OLD}\n",
            f"- uses: {ci_files.CHECKOUT}\n- uses: acme/commit-guard@{NEW} # v{__version__}\n",
        ),
        (
            f"run: pip install a.org/Acme/commit-guard.git@{OLD} # v0.1 # ours\r\n",
            f"run: pip install a.org/Acme/commit-guard.git@{NEW} # v{__version__} # ours\r\n",
        ),
        (
            f"run: pip install acme/commit-guard@{OLD} \\\n",
            f"run: pip install acme/commit-guard@{NEW} \\\n",
        ),
        (f"- uses: acme/commit-guard@{OLD} # v99.0.0\n", None),
        (f"- uses: not-acme/commit-guard@{OLD}\n", None),
        ("- uses: acme/commit-guard@main\n", None),
    ],
    ids=["action", "pip", "continued line", "newer", "another copy", "branch"],
)
def test_only_an_older_pin_of_our_own_source_is_moved(inside, adopted, before, after):
    path = inside.write(".github/workflows/checks.yml", before)
    told = adopted("git@github.com:a/b", "https://github.com")
    assert (path.read_bytes().decode(), "moved the pin" in told) == (after or before, bool(after))


def test_the_diagnosis_tells_of_an_old_pin_until_init_moves_it(inside, adopted, monkeypatch):
    assert "no CI job" in ci_files.diagnose(".")[1]
    adopted("git@github.com:a/b", "https://github.com", OLD)
    upgraded = source.Source("https://github.com", "acme/commit-guard", NEW)
    monkeypatch.setattr(ci_files, "own_source", lambda: upgraded)
    assert ci_files.diagnose(".")[::2] == ("advice", "commit-guard init")
    adopted("git@github.com:a/b", "https://github.com")
    assert ci_files.diagnose(".")[0] == "ok"


@pytest.mark.skipif(os.name == "nt" or not shutil.which("ssh"), reason="ssh is not on PATH")
@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("https://me:word@github.com/acme/guard.git", "https://github.com/acme/guard"),
        ("https://git.example.org:8443/a/b/c.git/", "https://git.example.org:8443/a/b/c"),
        ("ssh://git@git.example.org:2222/acme/guard", "https://git.example.org/acme/guard"),
        ("ssh://git@ssh.github.com:443/acme/guard", "https://github.com/acme/guard"),
        ("git@altssh.gitlab.com:acme/guard", "https://gitlab.com/acme/guard"),
        ("git@github.com_home:42/guard", "https://github.com/42/guard"),
        ("work:acme/guard", "https://github.com/acme/guard"),
        ("lab:acme/guard", "https://lab.example.org/acme/guard"),
        ("unknown:acme/guard", None),
        ("https://github.com/a/b;c", None),
        ("../remote.git", None),
        ("C:/work/guard", None),
    ],
)
def test_the_web_address_of_a_remote(box, monkeypatch, url, expected):
    hosts = {"work": "ssh.github.com", "lab": "lab.example.org", "git.example.org": "10.0.0.1"}
    config = box.write("config", "".join(f"Host {a}\nHostName {b}\n" for a, b in hosts.items()))
    box.write("ssh", f"#!/bin/sh\nexec {shutil.which('ssh')} -F '{config}' \"$@\"\n").chmod(0o755)
    monkeypatch.setenv("PATH", str(box.root))
    address = source.web_address(url)
    assert (address and f"{address.site}/{address.path}") == expected


def test_the_source_of_a_clone_is_its_last_pushed_commit(inside, monkeypatch):
    pushed = commit_of(inside, "HEAD")
    build(inside, "save; git remote set-url origin https://me:word@github.com/acme/guard.git")
    record = inside.write("../info/direct_url.json", json.dumps({"url": inside.cwd.as_uri()}))
    installed = source.metadata.PathDistribution(record.parent)
    monkeypatch.setattr(source.metadata, "distribution", lambda name: installed)
    assert source.own_source().requirement == f"git+https://github.com/acme/guard@{pushed}"
