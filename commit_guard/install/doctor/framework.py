"""Our hooks for the pre-commit framework, or for prek, in a repository that lists them."""

import os
import re
import shlex
import shutil
from collections.abc import Iterator
from pathlib import Path

from commit_guard.gate.installed import project_hooks
from commit_guard.git.repository import Repository
from commit_guard.install.doctor import ADVICE, BROKEN, OK, Line

CONFIG_FILES = (".pre-commit-config.yaml", ".pre-commit-config.yml", "prek.toml")
STAGES = {"commit-guard": "pre-commit", "commit-guard-message": "commit-msg"}
HOOK_ID = re.compile(r"""^[^#\n]*?\bid["']?\s*[:=]\s*["']?(commit-guard[\w-]*)""", re.MULTILINE)
RUNNER = re.compile(r"hook-impl|\b(?:pre[-_]commit|prek) +run\b")
INSTALL = "pre-commit install --hook-type pre-commit --hook-type commit-msg"


def examine_framework(repository: Repository) -> Iterator[Line]:
    top = repository.top or ""
    listed = {id_ for name in CONFIG_FILES for id_ in HOOK_ID.findall(_text(Path(top, name)))}
    if not listed:
        return
    hooks, own = Path(project_hooks(repository)), Path(repository.common_dir, "hooks")
    if not any(
        _starts_runner(folder / stage) for folder in (hooks, own) for stage in STAGES.values()
    ):
        fix = INSTALL if hooks == own else _call_from(hooks / "pre-commit")
        yield Line(ADVICE, "the pre-commit framework is not installed in this clone", fix)
        return
    for hook_id, stage in STAGES.items():
        if hook_id in listed:
            yield _examine_stage(hook_id, hooks / stage, own / stage)
        else:
            what = f"the pre-commit framework does not run {hook_id}"
            yield Line(ADVICE, what, f"add `- id: {hook_id}` to its configuration")


def _examine_stage(hook_id: str, script: Path, own_script: Path) -> Line:
    subject = f"the pre-commit framework does not run {hook_id}"
    if not _starts_runner(script):
        if script != own_script and _starts_runner(own_script):
            what = f"{subject}: core.hooksPath sends git to {script.parent}"
            return Line(BROKEN, what, _call_from(script))
        fix = INSTALL if script == own_script else _call_from(script)
        return Line(BROKEN, f"{subject}: its {script.name} hook is not installed", fix)
    if not os.access(script, os.X_OK):
        fix = f"chmod +x {shlex.quote(str(script))}"
        return Line(BROKEN, f"{subject}: {script} is not executable", fix)
    if hook_id in map(str.strip, os.environ.get("SKIP", "").split(",")):
        return Line(BROKEN, f"{subject}: SKIP names it", "unset SKIP")
    python = re.search(r"^INSTALL_PYTHON='?(.*?)'?$", _text(script), re.MULTILINE)
    if python and not (shutil.which(python[1]) or shutil.which("pre-commit")):
        return Line(BROKEN, f"{subject}: {python[1]} is missing", INSTALL)
    return Line(OK, f"git starts the pre-commit framework for {hook_id} (read, not run)")


def _call_from(script: Path) -> str:
    """Advice to call the framework from a script. Unsetting core.hooksPath ends other hooks."""
    options = ' --commit-msg-filename "$1"' if script.name == "commit-msg" else ""
    return f"add `pre-commit run --hook-stage {script.name}{options}` to {_behind_stub(script)}"


def _behind_stub(script: Path) -> Path:
    """The script itself, or for one of Husky's stubs, its namesake one folder up."""
    return script.parent.parent / script.name if script.parent.name == "_" else script


def _starts_runner(script: Path) -> bool:
    return script.is_file() and bool(RUNNER.search(_text(script) + _text(_behind_stub(script))))


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace") if path.is_file() else ""
