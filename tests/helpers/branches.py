"""Branches, clones and events, as CI jobs meet them."""

import json
import os
import shutil

from in_process import run_here
from support import PROJECT, TOKEN

NO_COMMIT = "0" * 40
LEAK_AND_HIDE = "echo $LEAK > a; save; rm a; save"
ALLOW_EVERYTHING = r"""printf '[allow]\npaths = ["**"]\n' > .commit-guard.toml"""
ALLOW_COMMENT = "# pragma: allowlist " + "secret"
# Each commit is a minute later than the last, as in a real history.
FUNCTIONS = """
save() {
    date="$((2000000000 + 60 * $(git rev-list --all --count))) +0000"
    git add -A
    GIT_COMMITTER_DATE=$date git commit -q --allow-empty -m "${1:-change}"
}
on_main() { git checkout -q main; eval "$1"; git push -q; git checkout -q -; }
"""


def build(repo, script):
    return repo.must(FUNCTIONS + script)


def start_branch(repo, script):
    """Build the branch `work` from main, and push it."""
    build(repo, f"git checkout -qb work\n{script}\ngit push -qf origin work")


def commit_of(repo, name):
    return repo.must(f"git rev-parse {name}").strip()


def add_commits(repo, branch, contents):
    """Quickly add one commit for each {path: text}."""
    stream = []
    for number, files in enumerate(contents):
        stream += [f"commit refs/heads/{branch}"]
        stream += [f"committer Dev <dev@example.org> {1900000000 + number} +0000", "data 2", "x"]
        stream += [f"from refs/heads/{branch}^0"] * (number == 0)
        for path, text in files.items():
            stream += [f"M 100644 inline {path}", f"data {len(text) + 1}", text]
    repo.write("../stream", "\n".join(stream) + "\n")
    repo.must("git fast-import --quiet < ../stream; git reset -q --hard")


def check_out_shallow(repo, ref):
    """Enter a clone of one commit, with no other ref, as actions/checkout makes it."""
    url = (repo.root / "remote.git").as_uri()
    script = f"git init -q job; cd job; git remote add origin {url}"
    repo.must(
        f"{script}; git fetch -q --depth 1 origin {ref}; git checkout -q FETCH_HEAD", cwd=repo.root
    )
    repo.cwd = repo.root / "job"


def github_event(repo, name, payload):
    path = repo.root / "event.json"
    path.write_text(json.dumps(payload | {"repository": {"default_branch": "main"}}))
    repo.env |= {
        "GITHUB_ACTIONS": "true",
        "GITHUB_EVENT_NAME": name,
        "GITHUB_EVENT_PATH": str(path),
    }


def open_pull_request(repo, *, base="main", event="pull_request", title="Add it", body=None):
    """Leave the branch as a fork's is: only under refs/pull, beside GitHub's trial merge."""
    request = {
        "title": title,
        "body": body,
        "base": {"ref": "main", "sha": commit_of(repo, base)},
        "head": {"ref": "work", "sha": commit_of(repo, "work")},
    }
    github_event(repo, event, {"pull_request": request})
    repo.must(
        "git checkout -q --detach main; git merge -q --no-ff --no-edit work\n"
        "git push -q origin HEAD:refs/pull/1/merge work:refs/pull/1/head :work"
    )


def run_ci(repo, arguments=""):
    done = run_here(repo, f"ci {arguments}")
    assert TOKEN not in done.stdout + done.stderr
    assert "internal error" not in done.stderr
    return done


def ci_report(repo, arguments=""):
    done = run_ci(repo, f"{arguments} --format json")
    assert done.returncode in (0, 1), done.stderr
    report = json.loads(done.stdout)
    assert done.returncode == bool(report["findings"])
    return report


def copy_project(target):
    """The files that make the package, its hooks and its action."""
    caches = shutil.ignore_patterns("__pycache__")
    for folder in ("commit_guard", "hooks"):
        if (PROJECT / folder).is_dir():
            shutil.copytree(PROJECT / folder, target / folder, ignore=caches)
    for name in (
        "pyproject.toml",
        "setup.py",
        "README.md",
        "LICENSE",
        ".pre-commit-hooks.yaml",
        "action.yml",
    ):
        shutil.copy(PROJECT / name, target)
    shutil.copytree(PROJECT / ".github", target / ".github")
    return target


def installer_settings():
    """What pip needs from the caller's environment to reach a package index."""
    names = ("PIP_", "SSL_", "REQUESTS_", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY")
    return {name: value for name, value in os.environ.items() if name.upper().startswith(names)}
