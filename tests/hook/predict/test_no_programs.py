"""Predicting starts no program that a setting names, but the project's own clean filters."""

import os

import pytest
from gate_support import need
from support import PATH

NEWEST_GIT = os.environ.get("COMMIT_GUARD_TEST_NEW_GIT")
# Every setting in git's manual whose value is run, with `x` for a name of the user's choice.
PROGRAM_SETTINGS = """
    core.alternateRefsCommand core.askPass core.editor core.fsmonitor core.gitProxy core.pager
    core.sshCommand credential.helper diff.external diff.x.command diff.x.textconv difftool.x.cmd
    filter.x.smudge gc.recentObjectsHook gpg.program gpg.ssh.defaultKeyCommand gpg.ssh.program
    gpg.x509.program hook.a.command hook.b.command interactive.diffFilter merge.x.driver
    mergetool.x.cmd pager.add pager.diff pager.rev-list remote.origin.receivepack
    remote.origin.uploadpack sequence.editor submodule.lib.update trailer.x.cmd trailer.x.command
    uploadpack.packObjectsHook filter.annex.clean filter.annex.process
""".split()  # noqa: SIM905
SWITCHES = """
    commit.gpgSign=true tag.gpgSign=true push.gpgSign=true log.showSignature=true merge.default=x
    merge.renormalize=true merge.verifySignatures=true rerere.enabled=true gc.auto=1
    hook.a.event=post-index-change hook.b.event=reference-transaction
""".split()  # noqa: SIM905
HISTORY = """
seq 9 > list && echo '* diff=x merge=x filter=x' > .gitattributes && echo '*.big filter=annex' >> .gitattributes
git add . && git commit -qm List && git tag -am First v1 && git checkout -qb side
sed -i s/2/two/ list && git commit -qam Side && git checkout -q main && sed -i s/3/three/ list
git commit -qam Ours && echo a >> README.md && git diff > ../patch && git stash -q
echo b >> src/app.py && echo c > new.big
"""
COMMANDS = [
    "git add . && git commit --trailer x=y -m x && git push --follow-tags",
    "git merge --squash side && git commit -m x",
    "git cherry-pick -n side && git revert -n HEAD && git commit --amend --no-edit",
    "git merge side && git tag -am x v2 && git push --tags",
    "git stash pop && git apply -3 ../patch; git stash -u && git checkout side && git commit -am x",
    "git rm -r src; git mv list l && git reset --hard @~ && git commit -C HEAD l",
    'git diff --quiet || git add $(git diff --name-only) && git commit -m "$(git log -1 --format=%B)"',
    "git init ../new && cd ../new && echo a > a && git add a && git commit -m x && git push",
    "git worktree add ../tree && cd ../tree && echo a >> list && git commit -am x",
]


@pytest.fixture
def tripwire(repo):
    """A program that leaves a file behind, which the `hook` fixture would notice too."""
    program = repo.write("../tripwire", f'#!/bin/sh\necho "$0 $*" >> {repo.root}/ran\ncat\n')
    program.chmod(0o755)
    yield program
    assert not (repo.root / "ran").exists(), (repo.root / "ran").read_text()


@pytest.mark.parametrize("is_newest", [False, pytest.param(True, marks=pytest.mark.registry)])
def test_no_setting_and_no_hook_runs(repo, hook, tripwire, monkeypatch, is_newest):
    if is_newest:
        if not NEWEST_GIT:
            pytest.skip("COMMIT_GUARD_TEST_NEW_GIT is not set")
        repo.env["PATH"] = NEWEST_GIT + os.pathsep + PATH
    repo.must(HISTORY)
    hooks = repo.root / "hooks"
    hooks.mkdir()
    for event in ("post-index-change", "reference-transaction", "pre-auto-gc", "post-checkout"):
        (hooks / event).symlink_to(tripwire)
    settings = [f"{key}={tripwire}" for key in PROGRAM_SETTINGS] + [
        *SWITCHES,
        f"core.hooksPath={hooks}",
    ]
    repo.must("\n".join(f"git config --global {it.replace('=', ' ', 1)}" for it in settings))
    assert [hook(command) for command in COMMANDS] == [("pass", "")] * len(COMMANDS)


@pytest.mark.parametrize(
    "command",
    [
        "git -c filter.x.clean={0} -c core.fsmonitor={0} add . && git commit -m x",
        "git config filter.x.clean {0} && git add . && git commit -m x",
        "GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=filter.x.clean GIT_CONFIG_VALUE_0={0} git commit -am x",
        "GIT_CONFIG_GLOBAL=../other/.git/config git commit -am x",
        "git -c include.path=$PWD/../other/.git/config commit -am x",
        "git --git-dir=../other/.git --work-tree=. add . && git --git-dir=../other/.git commit -m x",
        "cd ../other && git add . && git commit -m x",
        "cd ../other && git add nothing-such; git commit -am x",
        "GIT_EDITOR={0} git commit -a",
    ],
)
def test_nothing_that_the_command_chooses_runs(repo, hook, tripwire, command):
    repo.must(
        "echo '* filter=x' > .gitattributes && echo a >> README.md && cp -r . ../other\n"
        f"git -C ../other config filter.x.clean {tripwire}"
    )
    assert hook(command.format(tripwire)) == ("pass", "")


def test_another_repositorys_filter_can_still_be_used(repo, hook):
    repo.must(
        "git clone -q . ../other && cd ../other && git config filter.x.clean 'tr a-zA-Z0-9 .'\n"
        "echo '*.env filter=x' > .gitattributes && echo $LEAK > deploy.env"
    )
    assert "were not run" in hook("cd ../other && git add . && git commit -m x")[1]
    repo.must("git -C ../other add .")
    assert hook("cd ../other && git commit -m x") == ("pass", "")


def test_git_lfs_content_is_read_and_not_stored(repo, hook):
    need("git-lfs")
    repo.must(
        "git lfs install --skip-repo && echo '*.bin filter=lfs' > .gitattributes && echo a > a.bin\n"
        "git add . && git commit -qm x && rm -rf .git/hooks .git/lfs && echo $LEAK > a.bin"
    )
    for command in (
        "git commit -am x",
        "touch b && git add . && git commit -m x",
        "git commit a.bin",
    ):
        assert "github-token  a.bin:1" in hook(command)[1]


def test_an_add_that_no_commit_follows_is_not_replayed(repo, hook):
    counter = repo.root / "home/.local/cleaned"
    counter.parent.mkdir()
    repo.must(
        f"git config filter.x.clean 'tee {counter}' && echo 'new filter=x' > .gitattributes; echo a > new"
    )
    for command in (
        "git commit -m x; git add -A",
        "git add -A && git push",
        "touch b; git add .; git push",
    ):
        assert hook(command) == ("pass", "")
    assert not counter.exists()
    hook("git add -A && git commit -m x")
    assert counter.exists()
