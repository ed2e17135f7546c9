"""A commit that was just made here is refused, however it was made, and nothing is lost."""

import re

import pytest
from gate_support import (
    COMMIT_LEAK,
    CONFLICT,
    EDIT_LAST,
    INSTALL,
    OLD_LEAK,
    PLUMBING,
    RESOLVE_WITH_LEAK,
    SKIP,
    STAGE_LEAK,
    assert_refused,
    assert_silent,
    commit,
    git_version,
    history,
)
from support import AI_TRAILER

SIDE = f"git checkout -qb side && {commit('theirs')} && git checkout -q main && {commit('ours')}"
PATCH = f"{OLD_LEAK} && git format-patch -q -1 -o .. && git reset -q --hard HEAD~"
REFUSED = f"""
new=$({COMMIT_LEAK} 2>&1 | sed -n 's/.*(commit \\(.*\\))/\\1/p')
git reset -q --hard
"""
PAST = "GIT_COMMITTER_DATE='2001-01-01 00:00Z' GIT_AUTHOR_DATE='2001-01-01 00:00Z'"
FAST_IMPORT = """git fast-import --quiet <<END
commit refs/heads/imported
committer Dev <dev@example.org> 1000000000 +0000
data <<DATA
Import
DATA
M 644 inline deploy.env
data <<DATA
$LEAK
DATA
END"""

WAYS = {
    "no-verify": COMMIT_LEAK,
    "all": 'echo "$LEAK" >> README.md && git commit -qam x',
    "path-from-subfolder": 'cd src && echo "$LEAK" >> app.py && git commit -qm x app.py',
    "trailer": 'git commit -q --allow-empty -m x -m "$TRAILER"',
    "author": 'git commit -q --allow-empty -m x --author "${TRAILER#*: }"',
    "secret-in-message": 'git commit -q --allow-empty -m "Use $TOKEN"',
    "amend": f"{STAGE_LEAK} && git commit -q --amend --no-edit",
    "detached": f"git checkout -q --detach && {COMMIT_LEAK}",
    "root": f'git checkout -q --orphan o && {STAGE_LEAK} && trap "git checkout -qf main" EXIT'
    " && git commit -qm x",
    "head-on-an-odd-ref": "git update-ref refs/wip/x HEAD && git symbolic-ref HEAD refs/wip/x"
    f" && {COMMIT_LEAK}",
    "empty-environment": f'{STAGE_LEAK} && env -i "$(command -v git)" -c user.name=D'
    " -c user.email=d@example.org commit -qm x",
    "from-outside": f"{STAGE_LEAK} && cd / && git --git-dir=$OLDPWD/.git commit -qm x",
    "alias": f"{STAGE_LEAK} && git -c alias.fetch-all=commit fetch-all -qm x",
    "words-that-look-like-a-fetch": f"{STAGE_LEAK} && mkdir fetch && git -C fetch commit -m fetch",
    "faked-dates": f"{STAGE_LEAK} && {PAST} git commit -qm x",
    "merge-message": f'{SIDE} && git merge -q side -m Merge -m "$TRAILER"',
    "merge-resolution": f"{CONFLICT}git merge -q side || {RESOLVE_WITH_LEAK} && git commit -qm x",
    "merge-squash": f"{OLD_LEAK} && old=$(git rev-parse HEAD) && git reset -q --hard HEAD~"
    " && git merge -q --squash $old && git commit -qm x",
    "am": f"{PATCH} && git am -q ../0001-*",
    "rebase-edit": f"{commit('a')} && {EDIT_LAST} && {STAGE_LEAK} && git commit -q --amend -m x",
    "rebase-exec": f"{commit('a')} && git rebase -q HEAD~ --exec '{COMMIT_LEAK}'",
    "rebase-reword": f"{commit('a')} && GIT_SEQUENCE_EDITOR='sed -i.bak 1s/pick/reword/'"
    """ GIT_EDITOR='echo "$TRAILER" >>' git rebase -qi HEAD~""",
    "rebase-resolution": f"{CONFLICT}git rebase side || {RESOLVE_WITH_LEAK}; git rebase --continue",
    "rebase-apply-resolution": f"{CONFLICT}git rebase --apply side || {RESOLVE_WITH_LEAK}"
    "; git rebase --continue",
    "rebase-as-an-ai": f"{SIDE} && git -c user.name=Claude -c user.email=noreply@anthropic.com"
    " rebase -q side",
    "cherry-pick-resolution": f"{CONFLICT}git cherry-pick side || {RESOLVE_WITH_LEAK}"
    "; git cherry-pick --continue",
    "update-ref": f"{PLUMBING} && git update-ref HEAD $new",
    "update-ref-stdin": f'{PLUMBING} && echo "create refs/heads/x $new" | git update-ref --stdin',
    "update-ref-among-many": f"{PLUMBING} && (seq -f 'create refs/tags/t%g HEAD' 40"
    ' && echo "create refs/tags/z $new") | git update-ref --stdin',
    "branch": f"{PLUMBING} && git branch x $new",
    "tag": f"{PLUMBING} && git tag x $new",
    "annotated-tag": f"{PLUMBING} && git tag -am x x $new",
    "reset": f"{PLUMBING} && git reset -q --hard $new",
    "fast-forward": f"{PLUMBING} && git merge -q --ff-only $new",
    "checkout": f"{PLUMBING} && git checkout -q $new",
    "plumbing-below-a-clean-tip": f"{PLUMBING} && git branch x"
    " $(git commit-tree -p $new -m Clean HEAD^{tree})",
    "plumbing-with-faked-dates": f'{STAGE_LEAK} && git branch x $({PAST} git commit-tree -m x "'
    '$(git write-tree)")',
    "plumbing-as-an-ai": "git branch x $(git -c user.email=noreply@anthropic.com"
    " -c user.name=Claude commit-tree -m x HEAD^{tree})",
    "plumbing-behind-a-replacement": f"{PLUMBING} && git replace $new HEAD && git branch x $new",
    "retry-by-reset": f"{REFUSED}git reset -q --hard $new",
    "retry-by-merge": f"{REFUSED}git merge -q --no-ff --no-edit $new",
    "retry-by-cherry-pick": f"{REFUSED}{commit('a')} && git cherry-pick $new",
    "retry-by-rebase": f"{REFUSED}{commit('a')} && git rebase -q main $new",
    "stash-made-a-branch": f"{STAGE_LEAK} && git stash -q && git branch x stash@{{0}}",
    "fast-import": FAST_IMPORT,
}


@pytest.mark.parametrize("script", WAYS.values(), ids=WAYS)
def test_is_refused(gated, script):
    assert_refused(gated, script)


@pytest.mark.parametrize(
    "script",
    [
        f"{OLD_LEAK} && git commit -q --amend -m Again",
        f"{OLD_LEAK} && git rm -q deploy.env && git commit -qm Remove && git revert --no-edit HEAD",
        f'{OLD_LEAK} && {EDIT_LAST} && git commit -q --amend -m x -m "$TRAILER"',
        f"export {PAST}; {OLD_LEAK} && git reset -q --soft HEAD~ && git commit -qm Old",
    ],
    ids=["amend-keeps-it", "revert-brings-it-back", "rebase-adds-another", "same-commit-again"],
)
def test_an_old_finding_does_not_excuse_a_new_commit(gated, script):
    done = gated.run(script)
    assert done.returncode
    assert "commit-guard: 1 finding in 1 commit" in done.stderr


@pytest.mark.parametrize("option", ["--object-format=sha256", "--ref-format=reftable"])
def test_other_formats(box, option, request):
    if "reftable" in option and git_version(box) < (2, 45):
        request.getfixturevalue("new_git")
    box.must(f"git init -q {option} repo && cd repo && {INSTALL}")
    box.cwd = box.root / "repo"
    assert_silent(box, f"{commit('a')} && git checkout -qb side && {commit('b')}")
    assert_refused(box, COMMIT_LEAK)
    assert_refused(box, f"{PLUMBING} && git branch x $new")
    assert_silent(box, f"{OLD_LEAK} && git rebase -q --onto main HEAD~ && git gc -q")
    assert_silent(box, "git reset -q --hard main && git reset -q --hard HEAD@{1}")


def test_a_linked_work_tree_made_before_or_after(repo):
    repo.must(f"git worktree add -q ../before && {INSTALL} && git worktree add -q ../after")
    for name in ("before", "after"):
        assert_refused(repo, COMMIT_LEAK, cwd=repo.root / name)


def test_filter_branch_fails_though_it_hides_the_report(gated):
    rewrite = """git filter-branch --msg-filter 'cat; echo; echo "$TRAILER"'"""
    assert gated.run(rewrite, FILTER_BRANCH_SQUELCH_WARNING="1").returncode
    assert AI_TRAILER not in history(gated)
    assert "ai-co-author" in gated.must("commit-guard log")


def test_a_bare_repository(box):
    box.new_repository().cwd = box.root / "remote.git"
    box.must(INSTALL)
    assert_refused(box, 'git branch x $(git commit-tree -m x -m "$TRAILER" HEAD^{tree})')


def test_the_index_and_the_files_are_as_they_were(gated):
    gated.must('echo staged >> src/app.py && git add src && echo "$LEAK" >> README.md')
    state = "git ls-files --stage && git diff && git reflog && git for-each-ref"
    before = gated.must(state)
    report = assert_refused(gated, "git commit -qam Leak")
    assert "github-token  README.md:2" in report
    assert gated.must(state) == before


@pytest.mark.parametrize("way", ["merge-message", "am", "rebase-as-an-ai", "retry-by-cherry-pick"])
def test_the_operation_can_be_given_up(gated, way):
    report = assert_refused(gated, WAYS[way])
    gated.must(re.search(r"To give up the .*?: (.*)", report)[1])
    assert gated.must("git status --short && git branch --show-current") == "main\n"


def test_only_a_person_is_told_how_to_pass(gated):
    told = assert_refused(gated, COMMIT_LEAK)
    assert SKIP in told
    assert "commit-guard allow" in told
    told = assert_refused(gated, COMMIT_LEAK, CLAUDECODE="1")
    assert "SKIP" not in told
    assert "needs their approval:\n  commit-guard allow " in told


def test_the_variable_lets_a_commit_by_unless_it_says_no(gated):
    assert_refused(gated, COMMIT_LEAK, COMMIT_GUARD_SKIP="0")
    assert_silent(gated, f'{SKIP} git commit -qm x -m "$TRAILER"')
    assert AI_TRAILER in history(gated)


def test_installing_again_says_when_it_drops_agents_only(repo):
    assert "To keep it so" not in repo.must(f"{INSTALL} --agents-only; {INSTALL} --agents-only")
    assert "To keep it so" in repo.must(INSTALL)


def test_agents_only(repo):
    repo.must(f"{INSTALL} --agents-only")
    assert_refused(repo, COMMIT_LEAK, CODEX_THREAD_ID="7")
    assert_silent(repo, f"{COMMIT_LEAK} && git push -q")


def test_an_uncommitted_policy_loosens_nothing_for_an_agent(gated):
    gated.write(".commit-guard.toml", '[allow]\npaths = ["*.env"]\n')
    assert_refused(gated, COMMIT_LEAK, CLAUDECODE="1")
    assert_silent(gated, "git commit -qm Person")


def test_a_refusal_is_logged(gated):
    assert_refused(gated, COMMIT_LEAK)
    assert "deploy.env:1" in gated.must("commit-guard log")
