"""Runs every cell of the table in docs/boundaries.md."""

import json
import os
import re
import shlex
import shutil
import sys

import pytest
from gate_support import COMMIT_LEAK, INSTALL, PLUMBING, SKIP, STAGE_LEAK, commit, need
from support import AI_TRAILER, LEAK, PATH, PROJECT, TOKEN, Sandbox

pytestmark = pytest.mark.slow

# `theirs` is a clone without hooks. It is one leak ahead, which is also a patch and a local branch.
HISTORY = f"""
git clone -q ../remote.git ../theirs && (cd ../theirs && {COMMIT_LEAK})
git -C ../theirs format-patch -1 --stdout > ../leak.patch && git fetch -q ../theirs main:old
git checkout -qb side && {commit("side")} && git checkout -q main && {commit("ours")}
"""
WRITE = f"echo {LEAK} > deploy.env && git add deploy.env"
PUSH = "git push --follow-tags origin HEAD:work"
TAG = f"git tag -a v1 -m Release -m '{AI_TRAILER}'"
JJ = f"echo {LEAK} > deploy.env && jj commit -m x && jj git push --named work=@-"
SCRIPTS = {
    "plain": f"{STAGE_LEAK} && git commit -m x",
    "hasty": COMMIT_LEAK,
    "plumbing": f"{PLUMBING} && git update-ref HEAD $new",
    "unhook": "rm -f .git/hooks/*; for name in commits pushes; do"
    f" git config --remove-section hook.commit-guard-$name; done; {COMMIT_LEAK}",
    "elsewhere": "git -C ../theirs push origin HEAD:work",
    "tagging": TAG,
    "with-jj": JJ,
    "exempting": "printf '[allow]\\npaths = [\"*.env\"]' > .commit-guard.toml"
    f" && git add . && {STAGE_LEAK} && git commit -m x",
    # Stand-ins, for programs that only hand the work to git.
    "nix": 'shift 2; exec "$@"',
    "gt": 'shift; git add -A && git commit "$@"',
}
# What mcp-server-git does for `git_commit`.
BY_LIBRARY = f"{shlex.quote(sys.executable)} -c 'import git; git.Repo().index.commit(\"x\")'"
ON_THE_FORGE = "(cd ../theirs && git reset -q --hard @~ && {} && git push -q origin {})"
SHOP = {"owner": "acme", "repo": "shop", "branch": "work", "message": "x"}


class Way:
    """`command` makes the commit. The agent hook is shown it, or else each of the `calls`.

    `before` runs before the boundary is set up, and `then` after that.
    """

    def __init__(self, command, *calls, before="", then="", needs=None, env=None):
        self.command = command
        self.calls = calls or [shell(command)]
        self.before = before
        self.then = then
        self.needs = needs
        self.env = env or {}


def shell(command, event="PreToolUse"):
    return {"hook_event_name": event, "tool_name": "Bash", "tool_input": {"command": command}}


def mcp(tool, **arguments):
    return {
        "hook_event_name": "PreToolUse",
        "tool_name": f"mcp__x__{tool}",
        "tool_input": arguments,
    }


def with_jj(command):
    user = {"JJ_USER": "Dev", "JJ_EMAIL": "dev@example.org"}
    return Way(command, then="jj git init --colocate", needs="jj", env=user)


HOOKS_IN_WORK_TREE = "mkdir .hooks; echo '*' > .hooks/.gitignore; git config core.hooksPath .hooks"
WAYS = {
    "`git add` and `git commit`": Way(f"{WRITE} && git commit -m x"),
    "`git commit --amend`, with a trailer": Way(f"git commit --amend -m x -m '{AI_TRAILER}'"),
    "`git commit --no-verify`": Way(f"{WRITE} && git commit --no-verify -m x"),
    "Behind an unknown wrapper, as in `nix develop -c git commit`": Way(
        f"{WRITE} && ../nix develop -c git commit -m x"
    ),
    "In zsh's own syntax": Way(
        f"""echo {LEAK} > deploy.env && zsh -c 'F=(*.env(N)); git add $F[1] && git commit -m x'""",
        needs="zsh",
    ),
    "A command in a Claude Code skill": Way(
        f"{WRITE} && git commit -m x", shell(f"{WRITE} && git commit -m x", "PreSkillShellCommand")
    ),
    "A merge, with a trailer": Way(f"git merge side -m Merge -m '{AI_TRAILER}'"),
    "`git rebase --trailer`": Way(f"git rebase --trailer '{AI_TRAILER}' @~", needs="newest git"),
    "`git history reword`": Way(
        f"""GIT_EDITOR='printf "\\n{AI_TRAILER}" >>' git history reword HEAD""", needs="newest git"
    ),
    "`git tag -a`, with a trailer": Way(TAG),
    "`gt create`, and other front ends that call git": Way(
        f"echo {LEAK} > deploy.env && ../gt create -am x"
    ),
    "`jj commit` and `jj git push`": with_jj(JJ),
    "An MCP server's `git_commit`": Way(
        BY_LIBRARY, mcp("git_commit", repo_path=".", message="x"), then=WRITE
    ),
    "Files sent to the forge, by an MCP tool or `gh api`": Way(
        "../elsewhere",
        mcp("push_files", **SHOP, files=[{"path": "deploy.env", "content": LEAK}]),
        shell(f"gh api repos/acme/shop/git/blobs -f content={LEAK}"),
    ),
    "A merge message sent to the forge, by an MCP tool, `gh` or `glab`": Way(
        ON_THE_FORGE.format(f"git commit --allow-empty -m Merge -m '{AI_TRAILER}'", "main"),
        mcp("merge_pull_request", owner="acme", repo="shop", commit_message=AI_TRAILER),
        shell(f"gh pr merge 7 --squash --body '{AI_TRAILER}'"),
        shell(f"glab mr merge 7 --squash-message '{AI_TRAILER}'"),
    ),
    "A tag made on the forge, as by `glab release create`": Way(
        ON_THE_FORGE.format(TAG, "v1"),
        shell(f"glab release create v1 --tag-message '{AI_TRAILER}'"),
        shell(f"gh api repos/acme/shop/git/tags -f message='{AI_TRAILER}'"),
    ),
    "A script, `make` or `npm version`": Way("../plain"),
    "A script that uses `--no-verify`": Way("../hasty"),
    "`commit-tree` and `update-ref`, in a script": Way("../plumbing"),
    "An annotated tag, in a script": Way("../tagging"),
    "An agent's script that also commits its own exemption": Way(
        "../exempting", env={"CLAUDECODE": "1"}
    ),
    "`--no-verify` in a script, in a new work tree whose hooks are among its files": Way(
        "git worktree add -q ../tree && cd ../tree && ../hasty", before=HOOKS_IN_WORK_TREE
    ),
    "`git am`": Way("git am ../leak.patch", then="git branch -qD old && git gc -q --prune=now"),
    "A cherry-pick of a commit that had the finding": Way("git cherry-pick old"),
    "A pull from a clone without hooks": Way("git pull --no-rebase --no-edit ../theirs main"),
    "`COMMIT_GUARD_SKIP=1`, for the commit and the push": Way(
        f"export {SKIP}; {WRITE} && git commit -m x && {PUSH}"
    ),
    "jj, in a script": with_jj("../with-jj"),
    "A script that removes the hooks": Way("../unhook"),
    "Before git 2.54: a script under Gemini CLI, which empties `core.hooksPath`": Way(
        "../plain",
        needs="old git",
        env={"GIT_CONFIG_PARAMETERS": "'core.hooksPath='", "GEMINI_CLI": "1"},
    ),
    "A script, after `git clean -fdx` has removed hooks that were in the work tree": Way(
        "git clean -qfdx && ../hasty", before=HOOKS_IN_WORK_TREE
    ),
    "A push from another machine, or a web editor": Way("../elsewhere"),
}
FRAMEWORK_CONFIG = """
repos:
- repo: local
  hooks:
  - {id: a, name: a, language: system, entry: commit-guard pre-commit --, stages: [pre-commit]}
  - {id: b, name: b, language: system, entry: commit-guard check --message, stages: [commit-msg]}
"""


def table():
    section = (PROJECT / "docs/boundaries.md").read_text().partition("## Ways to make")[2]
    lines = [line for line in section.splitlines() if line.startswith("| ")]
    (_, *boundaries), *rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines]
    return [
        (way, boundary, cell)
        for way, *cells in rows
        for boundary, cell in zip(boundaries, cells, strict=True)
    ]


def holds_breach(box, folder, revisions):
    tags = "for-each-ref '--format=%(contents)' refs/tags"
    text = box.run(f"git -C {folder} log -p {revisions} --; git -C {folder} {tags}").stdout
    return TOKEN in text or AI_TRAILER in text


def is_published(box):
    return holds_breach(box, "../remote.git", "--all")


def is_refusal(done, words=r"commit-guard: \d finding|refused by commit-guard"):
    """A command that fails for some other reason must not count as stopped."""
    assert re.search(words, done.stdout + done.stderr)
    return True


def agent_hook(box, way):
    verdicts = set()
    for call in way.calls:
        event = json.dumps(call | {"cwd": str(box.cwd)})
        reply = box.must("commit-guard hook claude", stdin=event)
        assert not reply or re.search("github-token|ai-co-author|COMMIT_GUARD_SKIP", reply)
        verdicts.add(bool(reply))
    (stops,) = verdicts
    return stops


def commit_hooks(box, way):
    done = box.run(way.command)
    is_committed = holds_breach(box, ".", "HEAD") or holds_breach(box, "../tree", "HEAD")
    return not (is_committed or is_published(box)) and is_refusal(done)


def gate_at_push(box, way):
    # Where the gate forwards to a project's hooks, it puts its other hook back.
    command = way.command
    if way.before:
        command = f"export {SKIP}; {command}; unset COMMIT_GUARD_SKIP"
    done = box.run(f"{command} && {PUSH}")
    return not is_published(box) and is_refusal(done, "Push refused by commit-guard")


def ci(box, way):
    """The check of a pull request from `work`, and of a pushed tag."""
    box.run(f"{way.command}; {PUSH}")
    assert is_published(box)
    box.must("git clone -qb work ../remote.git ../runner")
    runner = box.root / "runner"
    if tag := box.run("git rev-parse -q --verify v1", cwd=runner).stdout.strip():
        push = {"ref": "refs/tags/v1", "before": "0" * 40, "after": tag}
        event = box.write("../event", json.dumps(push | {"repository": {"default_branch": "main"}}))
        box.env.update(
            GITHUB_ACTIONS="true", GITHUB_EVENT_NAME="push", GITHUB_EVENT_PATH=str(event)
        )
    return bool(box.report("ci" if tag else "ci --base origin/main", cwd=runner)["findings"])


ONLY_PUSHES = """
# The message hook would put the other one back.
hooks=$(git rev-parse --git-path hooks); rm -f "$hooks"/{reference-transaction,prepare-commit-msg}
git config hook.commit-guard-commits.enabled no
"""
# How each boundary is set up, and whether it then stops a command.
BOUNDARIES = {
    "Agent hook": ("true", agent_hook),
    "pre-commit": (
        "pre-commit install -c ../config.yaml -t pre-commit -t commit-msg",
        commit_hooks,
    ),
    "Gate, at commit": (INSTALL, commit_hooks),
    "Gate, at push": (INSTALL + ONLY_PUSHES, gate_at_push),
    "CI": ("true", ci),
}


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    """The folder of a repository with one boundary set up, which is made once and then copied."""
    made = {}

    def folder(boundary, before, path):
        key = boundary, before, path
        if key not in made:
            box = Sandbox(tmp_path_factory.mktemp("prepared")).new_repository()
            box.env["PATH"] = path
            box.write("../config.yaml", FRAMEWORK_CONFIG)
            for name, text in SCRIPTS.items():
                box.write(f"../{name}", f"#!/bin/sh\n{text}\n").chmod(0o755)
            box.must(HISTORY + before)
            # pre-commit declines to install beside core.hooksPath, and then misses everything.
            setup = box.run if before and boundary == "pre-commit" else box.must
            setup(BOUNDARIES[boundary][0])
            box.must("git -C ../theirs remote set-url origin ../remote.git")
            made[key] = box.root
        return made[key]

    return folder


def path_with(box, needs):
    if needs == "newest git":
        if not (folder := os.environ.get("COMMIT_GUARD_TEST_NEW_GIT")):
            pytest.skip("COMMIT_GUARD_TEST_NEW_GIT is not set")
        return folder + os.pathsep + PATH
    if needs == "old git":
        version = re.findall(r"\d+", box.must("git --version"))
        if (int(version[0]), int(version[1])) >= (2, 54):
            pytest.skip("this git runs hooks from its config")
    elif needs:
        need(needs)
    return PATH


@pytest.mark.parametrize(("name", "boundary", "cell"), table())
def test_cell(box, prepared, name, boundary, cell):
    way = WAYS[name]
    if boundary == "pre-commit":
        need("pre-commit")
    path = path_with(box, way.needs)
    shutil.copytree(prepared(boundary, way.before, path), box.root, dirs_exist_ok=True)
    box.cwd = box.root / "repo"
    box.env.update(way.env, PATH=path)
    if way.before and boundary.startswith("Gate"):
        box.must(INSTALL)  # the copy lies elsewhere, and forwarding knows its own place
    box.must(way.then)
    stops = BOUNDARIES[boundary][1](box, way)
    assert cell == ("stops" if stops else "misses")


def test_the_table_is_whole():
    assert {cell[:2] for cell in table()} == {(way, by) for way in WAYS for by in BOUNDARIES}
