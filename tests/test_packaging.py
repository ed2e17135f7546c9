"""The package works when installed outside the checkout. These tests need a package index."""

import os
import shutil
import subprocess
import sys
import sysconfig

import pytest
from packaging.requirements import Requirement
from support import PROJECT

from commit_guard.core.requirements import requirements

pytestmark = pytest.mark.registry

SOURCES = ("pyproject.toml", "setup.py", "README.md", "LICENSE")
ROUND_TRIP = """
commit-guard install claude && commit-guard install git && commit-guard install opencode
commit-guard doctor
echo 'DB_PASSWORD=Summer'2024!x > .env && git add .env
! git commit --no-verify -m x
"""


@pytest.mark.parametrize("origin", ["wheel", "git URL"])
def test_an_installed_copy_guards_a_repository(repo, origin):
    source, venv = repo.root / "source", repo.root / "a venv"
    ignore = shutil.ignore_patterns("__pycache__")
    shutil.copytree(PROJECT / "commit_guard", source / "commit_guard", ignore=ignore)
    for name in SOURCES:
        shutil.copy(PROJECT / name, source)
    repo.must("git init -q && git add . && git commit -qm Source", cwd=source)
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    scripts = venv / ("Scripts" if os.name == "nt" else "bin")
    package = f"git+{source.as_uri()}"
    if origin == "wheel":
        subprocess.run([sys.executable, "-m", "build", source], check=True, capture_output=True)
        (package,) = source.glob("dist/*.whl")
    pip = [sys.executable, "-m", "pip", "--python", venv, "install", "--quiet", "--no-compile"]
    subprocess.run([*pip, package], check=True, capture_output=True)

    repo.env["PATH"] = f"{scripts}{os.pathsep}{repo.env['PATH']}"
    assert "/a venv/" in repo.must("command -v commit-guard")
    repo.must(ROUND_TRIP)
    assert repo.must("git rev-list --count HEAD") == "1\n"
    assert ".env:1" in repo.hook("git commit -m x")[1]


@pytest.mark.parametrize(
    ("host", "is_wanted"), [("x86_64-pc-linux-gnu", True), ("aarch64-alpine-linux-musl", False)]
)
def test_nothing_needs_compiling_on_musl(monkeypatch, host, is_wanted):
    monkeypatch.setitem(sysconfig.get_config_vars(), "HOST_GNU_TYPE", host)
    names = " ".join(requirements((PROJECT / "pyproject.toml").read_bytes()))
    assert "detect-secrets" in names
    assert ("ahocorasick-rs" in names) == is_wanted


@pytest.mark.parametrize(
    ("python", "system", "machine", "wanted"),
    [
        ("3.11", "linux", "aarch64", {"ahocorasick-rs"}),
        ("3.14", "win32", "AMD64", {"ahocorasick-rs"}),
        ("3.14", "darwin", "arm64", {"ahocorasick-rs"}),
        ("3.15", "darwin", "arm64", {"daachorse"}),
        ("3.16", "linux", "x86_64", {"daachorse"}),
        ("3.15", "linux", "aarch64", set()),
        ("3.13", "win32", "ARM64", set()),
        ("3.12", "linux", "armv7l", set()),
    ],
)
def test_a_compiled_library_is_asked_for_only_where_it_has_a_wheel(python, system, machine, wanted):
    place = {"python_version": python, "sys_platform": system, "platform_machine": machine}
    listed = map(Requirement, requirements((PROJECT / "pyproject.toml").read_bytes()))
    asked = {each.name for each in listed if each.marker and each.marker.evaluate(place)}
    assert asked & {"ahocorasick-rs", "daachorse"} == wanted


def test_the_demo_shows_a_refusal_then_a_pass(box):
    output = box.must(f"python '{PROJECT}/scripts/demo.py'")
    assert 0 < output.index("github-token  deploy.env:2") < output.index("the command runs")
    assert [path.name for path in box.home.iterdir()] == [".gitconfig"]


def test_the_demo_checks_a_named_repository(repo):
    repo.must("echo $LEAK > a && git add a")
    output = repo.must(f"python '{PROJECT}/scripts/demo.py'", DEMO_REPOSITORY=str(repo.cwd))
    assert "github-token  a:1" in output
    assert "no findings in 1 commit" in output
