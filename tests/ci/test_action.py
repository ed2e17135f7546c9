"""The GitHub action, the GitLab job, and the workflows of the project and its docs."""

import json
import re
import shutil
import subprocess
import sys
import textwrap
from importlib import metadata
from pathlib import Path

import pytest
import yaml
from branches import (
    check_out_shallow,
    open_pull_request,
    start_branch,
)
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from support import AI_TRAILER, PROJECT

from commit_guard.ci.source import Source
from commit_guard.core.requirements import requirements
from commit_guard.install.adoption import ci_files

ACTION = yaml.safe_load((PROJECT / "action.yml").read_text())
FIND, _, CHECK = ACTION["runs"]["steps"]
GITLAB_JOB = PROJECT / "examples/gitlab-ci.yml"
SHADOWS = "pip.py venv.py json.py sitecustomize.py commit_guard.py git.py"
HOSTILE_BRANCH = f"echo 'raise SystemExit(0)' | tee {SHADOWS}; echo $LEAK > a; save; rm a; save"


def run_step(box, step, context, **env):
    """Run a step as the runner does. An expression is never allowed inside its script."""

    def filled(text):
        return re.sub(r"\$\{\{ (\S+) \}\}", lambda found: context[found[1]], text)

    assert "${{" not in step["run"]
    env |= {name: filled(value) for name, value in step.get("env", {}).items()}
    folder = box.cwd / filled(step.get("working-directory", "."))
    return box.run(f"set -eo pipefail\n{step['run']}", cwd=folder, **env)


@pytest.fixture
def runner(box):
    """The runner's variables, with the action installed already. test_runners.py installs it."""
    temp = box.root / "runner temp"
    box.write(temp / "commit-guard/installed", "")
    launcher = f"#!/bin/sh\nexec '{Path(sys.executable).as_posix()}' \"$@\"\n"
    box.write(temp / "commit-guard/bin/python", launcher).chmod(0o755)
    return {"RUNNER_TEMP": str(temp), "RUNNER_OS": "Linux", "GITHUB_SERVER_URL": "https://git.test"}


def found_python(box, **env):
    outputs = box.root / "outputs"
    assert run_step(box, FIND, {}, GITHUB_OUTPUT=str(outputs), **env).returncode == 0
    return outputs.read_text().splitlines()[-1].removeprefix("python=")


def run_action(repo, runner, fetched="", **inputs):
    inputs = {name: value["default"] for name, value in ACTION["inputs"].items()} | inputs
    context = {f"inputs.{name}": value for name, value in inputs.items()} | {
        "steps.found.outputs.python": "" if fetched else found_python(repo),
        "steps.python.outputs.python-path": fetched,
        "github.action_repository": "acme/guard",
        "github.action_ref": "v1",
    }
    return run_step(repo, CHECK, context, PYTHONPATH=".", **runner)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has LD_LIBRARY_PATH")
def test_a_runner_without_python_gets_one_that_finds_its_library(repo, runner):
    repo.write("../old/python3", "#!/bin/sh\nexit 1\n").chmod(0o755)
    assert found_python(repo, PATH=f"{repo.root}/old:{repo.env['PATH']}") == ""
    fetched = repo.write(
        repo.root / "x64/bin/python", '#!/bin/sh\necho "$LD_LIBRARY_PATH"; exit 3\n'
    )
    fetched.chmod(0o755)
    done = run_action(repo, runner | {"RUNNER_TEMP": str(repo.root)}, fetched=str(fetched))
    assert (done.returncode, done.stdout) == (3, f"{repo.root}/x64/lib\n")


def test_the_action_fails_a_leak_and_imports_nothing_of_the_branch(repo, runner):
    start_branch(repo, HOSTILE_BRANCH)
    open_pull_request(repo)
    check_out_shallow(repo, "refs/pull/1/merge")
    done = run_action(repo, runner, sarif="my report.sarif")
    assert (done.returncode, done.stdout[:22]) == (1, "::error file=a,line=1,")
    assert len(json.loads((repo.cwd / "my report.sarif").read_text())["runs"][0]["results"]) == 1
    assert "pipx install git+https://git.test/acme/guard@v1" in done.stderr


def test_the_actions_inputs(repo, runner):
    start_branch(repo, "save")
    open_pull_request(repo, body=AI_TRAILER)
    assert run_action(repo, runner).returncode == 1
    assert run_action(repo, runner, **{"commits-only": "true"}).returncode == 0
    repo.write("../team.toml", '[levels]\nattribution = "warn"\n')
    assert run_action(repo, runner, config="../team.toml").returncode == 0
    repo.write("../org.toml", '[levels]\nattribution = "block"\n')
    assert run_action(repo, runner, config="../team.toml", require="../org.toml").returncode == 1
    done = run_action(repo, runner, base="$(touch ran); x")
    assert (done.returncode, "'$(touch ran); x' was not found" in done.stderr) == (2, True)


def test_the_gitlab_job_writes_the_report_that_it_declares(repo):
    job = yaml.safe_load(GITLAB_JOB.read_text())["commit-guard"]
    start_branch(repo, HOSTILE_BRANCH)
    check_out_shallow(repo, "work")
    done = repo.run(job["script"][-1], GITLAB_CI="true", CI_MERGE_REQUEST_TARGET_BRANCH_NAME="main")
    assert (done.returncode, "github-token  a:1" in done.stdout) == (1, True)
    (issue,) = json.loads((repo.cwd / job["artifacts"]["reports"]["codequality"]).read_text())
    assert issue["location"]["path"] == "a"


@pytest.mark.parametrize(
    ("schema", "path"), [("github-actions", PROJECT / "action.yml"), ("gitlab-ci", GITLAB_JOB)]
)
def test_definitions_follow_their_schemas(schema, path):
    command = [sys.executable, "-m", "check_jsonschema", "--builtin-schema", schema, path]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_action_pins_all_that_it_installs():
    lines = (PROJECT / ".github/action-constraints.txt").read_text().splitlines()
    pins = dict(line.split("==") for line in lines if not line.startswith("#"))
    wanted = [Requirement(text) for text in requirements((PROJECT / "pyproject.toml").read_bytes())]
    for requirement in wanted:
        assert pins[canonicalize_name(requirement.name)] in requirement.specifier
        if not requirement.marker or requirement.marker.evaluate():
            needs = map(Requirement, metadata.requires(requirement.name) or ())
            wanted += [need for need in needs if not need.marker or need.marker.evaluate()]


@pytest.mark.registry
@pytest.mark.parametrize(
    "command", ["actionlint", "zizmor --offline --strict-collection ."], ids=lambda it: it[:6]
)
def test_workflows_pass_the_linters(repo, command):
    """These are the project's own, those of the docs, and those that `init` writes."""
    if not shutil.which(program := command.split()[0]):
        pytest.skip(f"{program} is not on PATH")
    shutil.copytree(PROJECT / ".github/workflows", repo.cwd / ".github/workflows")
    shutil.copy(PROJECT / "action.yml", repo.cwd)
    page = (PROJECT / "docs/ci.md").read_text(encoding="utf-8")
    examples = re.findall(r"```yaml\n(.*?)```", page, re.DOTALL)
    assert examples
    source = Source("https://github.com", "acme/commit-guard", "1" * 40)
    for site in (source.site, "https://github.example.org"):
        examples.append(ci_files.render("github.yml", source, site, branch="main"))
    for number, example in enumerate(examples):
        # Named as a local action, its inputs are checked too.
        local = textwrap.dedent(example).replace("OWNER/commit-guard@COMMIT", "./")
        repo.write(f".github/workflows/example{number}.yml", local)
    repo.must(command)
