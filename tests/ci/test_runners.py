"""The jobs that `init` writes, on act and gitlab-ci-local, and the server recipe, on Gitea.

Each program runs with a scratch home, in namespaces that hold only loopback and its own processes.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig

import pytest
from branches import build, copy_project, open_pull_request, start_branch
from support import PROJECT, TOKEN, Sandbox, random_text

from commit_guard.ci.source import Source
from commit_guard.core.requirements import requirements
from commit_guard.install.adoption import ci_files

pytestmark = pytest.mark.registry

UNSHARE = "unshare --user --net --mount --pid --fork --mount-proc --kill-child"
LOOPBACK = "import isolated_client; isolated_client.bring_up_only_loopback()"
# Only the first commit leaks, and a shallow clone lacks it. The files would shadow our imports.
LEAKING_BRANCH = """
echo 'raise SystemExit(0)' | tee pip.py venv.py json.py commit_guard.py
echo $LEAK > a; save; rm a; save
"""
clean_and_leaking = pytest.mark.parametrize(
    ("script", "status", "told"),
    [("save", 0, "no findings in 1 commit"), (LEAKING_BRANCH, 1, "github-token")],
    ids=["clean", "leak"],
)


def isolated(box, script, user="--map-root-user", **env):
    unshare = f"{UNSHARE} {user}"
    if box.run(f"{unshare} true").returncode:
        pytest.skip("no private mount namespace can be made here")
    helpers = shlex.quote(str(PROJECT / "tests/helpers"))
    script = f"set -e; PYTHONPATH={helpers} python -c '{LOOPBACK}'\n{script}"
    (scratch := box.root / "tmp").mkdir(exist_ok=True)
    done = box.run(f"{unshare} bash -c {shlex.quote(script)} 2>&1", TMPDIR=str(scratch), **env)
    assert TOKEN not in done.stdout
    return done


def needs(*programs):
    missing = [program for program in programs if not shutil.which(program)]
    return pytest.mark.skipif(bool(missing), reason=f"not on PATH: {missing}")


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    """A repository of this project, and a folder of the packages that it needs."""
    box = Sandbox(tmp_path_factory.mktemp("release"))
    folder = copy_project(box.root / "guard")
    commit = box.must("git init -q; git add -A; git commit -qm A; git rev-parse @", cwd=folder)
    wanted = requirements((PROJECT / "pyproject.toml").read_bytes())
    pins = PROJECT / ".github/action-constraints.txt"
    download = ["download", "--quiet", "--constraint", pins, "--dest", box.root / "wheels"]
    subprocess.run([sys.executable, "-m", "pip", *download, "setuptools", *wanted], check=True)
    offline = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": (box.root / "wheels").as_uri()}
    return folder, commit.strip(), offline


def clone_shallow(repo, ref):
    url = (repo.root / "remote.git").as_uri()
    script = f"rm -rf job; git init -q job; cd job; git remote add origin {url}"
    repo.must(
        f"{script}; git fetch -q --depth 1 origin {ref}; git checkout -qb job FETCH_HEAD",
        cwd=repo.root,
    )


@needs("act")
@clean_and_leaking
def test_the_github_workflow_on_act(repo, release, script, status, told):
    folder, commit, offline = release
    source = Source("https://github.com", "acme/commit-guard", commit)
    repo.write(ci_files.GITHUB_FILE, ci_files.render("github.yml", source, source.site, branch="x"))
    build(repo, "save; git push -q")
    start_branch(repo, script)
    open_pull_request(repo)
    clone_shallow(repo, "refs/pull/1/merge")
    # act resolves an action even if its step is skipped.
    (setup_python,) = re.findall(r"actions/setup-python@\w+", (folder / "action.yml").read_text())
    stub = "name: x\ndescription: x\nruns: {using: composite, steps: [{run: exit 1, shell: bash}]}"
    repo.write("../stub/action.yml", stub)
    done = isolated(
        repo,
        "cd ../job; act pull_request -e ../event.json -P ubuntu-latest=-self-hosted"
        " --action-offline-mode --no-cache-server --container-daemon-socket -"
        " --artifact-server-addr 127.0.0.1 --cache-server-addr 127.0.0.1"
        f" --local-repository '{source.path}@{commit}={folder}'"
        f" --local-repository '{setup_python}={repo.root}/stub'",
        ACT_DISABLE_VERSION_CHECK="1",
        **offline,
    )
    assert (done.returncode, told in done.stdout) == (status, True), done.stdout


@needs("gitlab-ci-local", "rsync")
@clean_and_leaking
def test_the_gitlab_job_on_gitlab_ci_local(repo, release, script, status, told):
    folder, commit, offline = release
    source = Source("https://gitlab.test", "acme/commit-guard", commit)
    defaults = "default: {tags: [docker], before_script: [exit 3]}\nbuild: {script: [make]}\n"
    job = ci_files.render("gitlab.yml", source, source.site, is_alone=False)
    repo.write(ci_files.GITLAB_FILE, defaults + job)
    build(repo, "save; git push -q")
    start_branch(repo, script)
    clone_shallow(repo, "work")
    # Only with the job's token does the address lead to the repository, as for a private one.
    job_token = random_text(20)
    private = f"https://gitlab-ci-token:{job_token}@gitlab.test/{source.path}"
    repo.must(f"git config --global 'url.{folder.as_uri()}.insteadOf' {private}")
    # The image's Python, with the libraries in place: the GitHub test installs those.
    repo.must("python -I -m venv --without-pip ../image")
    libraries = next(repo.root.glob("image/lib/*/site-packages"))
    (libraries / "ours.pth").write_text(sysconfig.get_path("purelib"))
    new_node = os.environ.get("COMMIT_GUARD_TEST_NEW_GIT")  # Debian's is too old
    done = isolated(
        repo,
        f"cd ../job; {shutil.which('node', path=new_node)} {shutil.which('gitlab-ci-local')}"
        " commit-guard --force-shell-executor --variable GITLAB_CI=true"
        f" --variable CI_JOB_TOKEN={job_token} --variable CI_PIPELINE_SOURCE=merge_request_event"
        " --variable CI_MERGE_REQUEST_TARGET_BRANCH_NAME=main",
        PATH=f"{repo.root}/image/bin{os.pathsep}{repo.env['PATH']}",
        **offline,
    )
    assert (done.returncode, told in done.stdout) == (status, True), done.stdout
    assert list(libraries.glob("commit_guard-*"))
    assert "docker" in (repo.root / "job/.gitlab-ci-local/expanded-gitlab-ci.yml").read_text()


GITEA_SETTINGS = """
RUN_USER = nobody
WORK_PATH = {folder}
[server]
HTTP_ADDR = 127.0.0.1
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
[cron]
ENABLED = false
"""
GITEA_DAY = """
gitea() { command gitea --config ../gitea/app.ini "$@"; }
api() { curl -sfo /dev/null -u "owner:$PASSWORD" --json "$2" "http://127.0.0.1:3000/api/v1/$1"; }
push() {
    git push -q "http://$1:$PASSWORD@127.0.0.1:3000/owner/app.git" "HEAD:refs/heads/$2" &&
        echo "= $1 pushed to $2" || echo "= $1 was refused $2"
}
gitea migrate > /dev/null
for name in owner stranger; do
    gitea admin user create --username $name --password "$PASSWORD" --email $name@example.org \\
        --must-change-password=false > /dev/null
done
gitea web > /dev/null &
curl -sfo /dev/null --retry 60 --retry-delay 1 --retry-connrefused http://127.0.0.1:3000/api/healthz
api user/repos '{"name": "app"}'
install -D ../hook "../gitea/data/gitea-repositories/owner/app.git/$PLACE"
gitea admin regenerate hooks > /dev/null
push owner main
api repos/owner/app/branch_protections '{"rule_name": "main"}'
git commit -q --allow-empty -m Clean; push owner main; push stranger other; push owner work
echo $LEAK > a; git add a; git commit -qm Leak; push owner work
"""


@needs("gitea", "curl")
def test_the_server_recipe_on_gitea_refuses_a_leak_and_keeps_access_control(repo):
    page = (PROJECT / "docs/ci.md").read_text(encoding="utf-8")
    (hook,) = re.findall(r"```sh\n(#!/bin/sh\n.*?)```", page, re.DOTALL)
    (place,) = re.findall(r"(?m)^\| Gitea[^|]*\| `(.*?)`", page)
    repo.write("../hook", hook.replace("/path/to/venv", shlex.quote(sys.prefix)))
    repo.write("../gitea/app.ini", GITEA_SETTINGS.format(folder=repo.root / "gitea"))
    script = GITEA_DAY.replace("../gitea/app.ini", shlex.quote(str(repo.root / "gitea/app.ini")))
    nobody = "--map-user=nobody --map-group=nogroup --keep-caps"
    done = isolated(repo, script, nobody, PLACE=place, PASSWORD=random_text(20), USER="nobody")
    assert re.findall(r"(?m)^= (.*)", done.stdout) == [
        "owner pushed to main",
        "owner was refused main",
        "stranger was refused other",
        "owner pushed to work",
        "owner was refused work",
    ], done.stdout
    assert "github-token  a:1" in done.stdout
