"""A rebase is checked at its end, and rewrites of history pass."""

import pytest
from gate_support import (
    OLD_LEAK,
    SKIP,
    STAGE_LEAK,
    assert_push_refused,
    assert_refused,
    assert_silent,
    commit,
    count_python_starts,
    follow,
    history,
)
from support import AI_TRAILER

pytestmark = pytest.mark.slow

BEHIND = f"""
export {SKIP}
git checkout -qb topic && for name in a b c d; do {commit("$name")}; done
git checkout -q main && {commit("ahead")} && git checkout -q topic
"""


def todo(edit, base="main"):
    return f"GIT_SEQUENCE_EDITOR=\"sed -i.bak '{edit}'\" git rebase -qi {base}"


def test_a_rebase_starts_python_once_however_long_it_is(any_git, gated):
    gated.must(BEHIND)
    starts = count_python_starts(gated)
    assert_silent(gated, "git rebase -q main")
    assert starts() == 1


def test_what_a_later_pick_adds_stops_the_branch(any_git, gated):
    hook = '#!/bin/sh\n! grep -qx c "$1" || printf "\\n%s\\n" "$TRAILER" >> "$1"\n'
    before = gated.must(f"{BEHIND}git rev-parse topic")
    gated.write(".git/hooks/prepare-commit-msg", hook).chmod(0o755)
    report = gated.run("git rebase -q main").stderr
    assert report.count("ai-co-author") == 1
    assert "refused" in gated.run("git rebase --continue").stderr
    assert "refused" in gated.run("git branch other").stderr
    follow(gated, report, "give up")
    assert gated.must("git rev-parse HEAD && git branch --show-current") == f"{before}topic\n"


@pytest.mark.parametrize("pause", ["2a break", "2s/pick/edit/"], ids=["break", "edit"])
def test_what_is_made_in_a_pause_is_checked_at_once(any_git, gated, pause):
    gated.must(BEHIND)
    gated.run(todo(pause))
    assert_refused(gated, 'git reset -q $(git commit-tree -p HEAD -m "$TRAILER" HEAD^{tree})')
    assert_silent(gated, "git rebase --continue")


def test_what_a_person_let_by_in_a_pause_does_not_stop_the_end(gated):
    gated.must(f"{BEHIND}unset COMMIT_GUARD_SKIP\n{todo('2a break')} && {OLD_LEAK}")
    assert_silent(gated, "git rebase --continue")


@pytest.mark.parametrize("start", ["true", "git checkout -q --detach"], ids=["branch", "detached"])
def test_a_fixup_can_squash_a_trailer_away(any_git, gated, start):
    gated.must(f"""
    {commit("a")} && echo 1 >> a && {SKIP} git commit -qam One -m "$TRAILER"
    echo 2 >> a && git commit -qam Two && {start}
    """)
    assert_silent(gated, todo("2,3s/pick/fixup/", "HEAD~3"))
    assert AI_TRAILER not in gated.must("git log")


COPIES = {
    "patch": "git checkout -qb copy HEAD~2 && git format-patch -1 --stdout main | git am -q",
    "subtree": "git subtree split -q --prefix=src -b split",
    "to-another-branch": "git fast-export main | sed 's,heads/main,heads/copy,; s/^Old/New/'"
    " | git fast-import --quiet",
}


@pytest.mark.parametrize("script", COPIES.values(), ids=COPIES)
def test_a_copy_of_a_commit_in_history_may_go_on_any_branch(gated, script):
    if "subtree" in script and "usage" not in gated.run("git subtree -h").stdout:
        pytest.skip("this git has no subtree command")
    gated.must(
        f'{commit("a")} && cd src && {STAGE_LEAK} && {SKIP} git commit -qm Old -m "$TRAILER"'
    )
    assert_silent(gated, script)
    assert history(gated).count(AI_TRAILER) == 2


@pytest.mark.parametrize("reflogs", ["true", "false"])
def test_fix_and_its_undo_pass(gated, reflogs):
    gated.must(f"""
    git config core.logAllRefUpdates {reflogs} && rm -r .git/logs
    {SKIP} git commit -q --allow-empty -m Work -m "$TRAILER" && {commit("later")}
    """)
    before = gated.must("git rev-parse HEAD")
    told = follow(gated, assert_push_refused(gated), "take it out")
    assert AI_TRAILER not in history(gated)
    follow(gated, told, "undo")
    assert gated.must("git rev-parse HEAD") == before


def test_a_secret_that_the_parent_holds_may_move(gated):
    gated.must(f"{OLD_LEAK} && {SKIP} git push -q")
    assert_silent(
        gated, "cp deploy.env copy.env && git add . && git commit -qm Copy && git push -q"
    )
