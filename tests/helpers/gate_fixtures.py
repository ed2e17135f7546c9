import os
import shutil

import pytest
from gate_support import INSTALL, git_version
from support import Sandbox


@pytest.fixture(scope="session")
def gated_original(tmp_path_factory):
    original = Sandbox(tmp_path_factory.mktemp("gated")).new_repository()
    original.must(INSTALL)
    return original.root


@pytest.fixture
def gated(box, gated_original):
    """A repository with one pushed commit, and the gate. A copy is quicker than an install."""
    for name in ("repo", "remote.git"):
        shutil.copytree(gated_original / name, box.root / name)
    box.cwd = box.root / "repo"
    return box


@pytest.fixture
def new_git(box):
    """Makes the sandbox use a git that has hooks in its config."""
    if folder := os.environ.get("COMMIT_GUARD_TEST_NEW_GIT"):
        ours, rest = box.env["PATH"].split(os.pathsep, 1)
        box.env["PATH"] = os.pathsep.join([ours, folder, rest])
    if git_version(box) < (2, 54):
        pytest.skip("needs git 2.54: set COMMIT_GUARD_TEST_NEW_GIT to its bin folder")


@pytest.fixture(params=["on PATH", "new"])
def any_git(request):
    """For what depends on how each version of git calls its hooks."""
    if request.param == "new":
        request.getfixturevalue("new_git")


@pytest.fixture
def old_git(box):
    if git_version(box) >= (2, 54):
        pytest.skip("needs a git without hooks in its config")
