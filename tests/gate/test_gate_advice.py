"""Each command in a refusal works as it is printed, for a person and for an agent."""

import re

import pytest
from gate_support import (
    CONFLICT,
    EDIT_LAST,
    OLD_LEAK,
    PLUMBING,
    RESOLVE_WITH_LEAK,
    SKIP,
    STAGE_LEAK,
    assert_push_refused,
    assert_refused,
    assert_silent,
    commit,
    follow,
    history,
)

pytestmark = pytest.mark.slow

# An agent has no editor.
READERS = {"person": {}, "agent": {"CLAUDECODE": "1", "GIT_EDITOR": "false"}}
MEND = "git grep -l GITHUB_TOKEN | while read -r f; do echo mended > $f; git add $f; done"
CONTINUE = "GIT_EDITOR=true git rebase --continue"
LATER = commit("later")
CREDITED = '-m Precious -m "$TRAILER"'
RECOVERIES = {
    "commit": (f"{STAGE_LEAK} && git commit -qm Precious", "Precious Start"),
    "amend": (f"{STAGE_LEAK} && git commit -q --amend -m Precious", "Precious"),
    "trailer": (f"echo a > a && git add a && git commit {CREDITED}", "Precious Start"),
    "trailer-all": (f"echo a > README.md && git commit -a {CREDITED}", "Precious Start"),
    "trailer-empty": (f"git commit --allow-empty {CREDITED}", "Precious Start"),
    "trailer-amend": (f"git commit --amend {CREDITED}", "Precious"),
    "author": (
        'echo a > README.md && git commit -am Precious --author "${TRAILER#*: }"',
        "Precious Start",
    ),
    "am": (
        f"{OLD_LEAK} && {LATER} && git format-patch -q -2 -o .. && git reset -q --hard HEAD~2"
        " && git am -q ../000*",
        "later Old Start",
    ),
    "merge": (
        f"{CONFLICT}git merge -q side || {RESOLVE_WITH_LEAK} && git commit -qm Precious",
        "Precious main Start",
    ),
    "merge-message": (
        f"git switch -qc side && {LATER} && git switch -q - && git merge --no-ff side {CREDITED}",
        "Precious Start",
    ),
    "rebase": (
        f"{CONFLICT}{LATER}; git rebase side || {RESOLVE_WITH_LEAK}; {CONTINUE}",
        "later main side Start",
    ),
    "rebase-apply": (
        f"{CONFLICT}{LATER}; git rebase --apply side || {RESOLVE_WITH_LEAK}; {CONTINUE}",
        "later main side Start",
    ),
    "rebase-edit": (f"{commit('a')} && {EDIT_LAST} && {STAGE_LEAK} && {CONTINUE}", "a Start"),
    "rebase-as-an-ai": (
        f"{commit('a')} && {LATER} && git -c user.name=Claude -c user.email=noreply@anthropic.com"
        " rebase -qf HEAD~2",
        "later a Start",
    ),
    "cherry-pick": (
        f"{CONFLICT}{LATER}; git checkout -q side; git cherry-pick ..main || {RESOLVE_WITH_LEAK}"
        "; GIT_EDITOR=true git cherry-pick --continue",
        "later main side Start",
    ),
}


@pytest.mark.parametrize(
    ("case", "who"),
    [(case, "agent") for case in RECOVERIES]
    + [(case, "person") for case in ("trailer-amend", "rebase")],
)
def test_the_advice_finishes_the_job(gated, case, who):
    (script, subjects), reader = RECOVERIES[case], READERS[who]
    report = assert_refused(gated, script, **reader)
    gated.must(MEND)
    follow(gated, report, "message back|commit again|go on", **reader)
    assert gated.must("git log --first-parent --format=%s").split() == subjects.split()
    assert not re.search("anthropic|GITHUB_TOKEN", history(gated))
    assert gated.must("git status --short && git branch --show-current") in ("main\n", "side\n")
    assert not re.search("in progress|in the middle|currently", gated.must("git status"))


@pytest.mark.parametrize(
    "state",
    [
        'echo "$LEAK" > app.py && git add app.py && echo fixed > app.py',
        'echo a > app.py && echo "$LEAK" > a.env && git add . && echo a.env > ../.git/info/exclude',
    ],
    ids=["only-staged", "ignored"],
)
def test_the_advice_fits_the_index(gated, state):
    options = {"cwd": gated.cwd / "src", **READERS["agent"]}
    report = assert_refused(gated, f"{state} && git commit -qm Precious", **options)
    follow(gated, report, "stage your change|untrack it|commit again", **options)
    assert gated.must("git log -1 --format=%s --name-only").split() == ["Precious", "src/app.py"]


def test_a_commit_of_some_paths_is_made_again_of_those(gated):
    gated.must("echo a > README.md && echo b > src/app.py")
    source = gated.cwd / "src"
    report = assert_refused(gated, f"git commit app.py {CREDITED}", cwd=source)
    follow(gated, report, "message back", cwd=source)
    assert gated.must("git status --short") == " M README.md\n"


def test_an_agent_writes_a_message_that_held_a_secret_anew(gated):
    agent = READERS["agent"]
    report = assert_refused(gated, 'echo a > README.md && git commit -am "Use $TOKEN"', **agent)
    follow(gated, report, "corrected message", stdin="Mended", **agent)
    assert gated.must("git log -1 --format=%s") == "Mended\n"


def test_autostashed_work_comes_back(any_git, gated):
    script = f"{PLUMBING} && git reset -q --hard && echo WIP >> README.md"
    report = assert_refused(gated, f"{script} && git merge --autostash $new")
    follow(gated, report, "has stashed")
    assert gated.must("git status --short") == " M README.md\n"


@pytest.mark.parametrize("command", [f"merge --no-ff side {CREDITED}", "rebase -f side"])
def test_a_paused_operation_says_that_it_holds_stashed_work(any_git, gated, command):
    gated.must(f"git branch side && {LATER} && git switch -q side && {commit('a')} && git switch -")
    as_an_ai = "git -c user.name=Claude -c user.email=noreply@anthropic.com"
    report = assert_refused(gated, f"echo WIP >> README.md && {as_an_ai} {command} --autostash")
    assert "has stashed" in report
    follow(gated, report, "give up")
    assert gated.must("git status --short") == " M README.md\n"


@pytest.mark.parametrize(("who", "start"), [("agent", "main"), ("person", "other")])
def test_a_refused_push_points_to_fix(gated, who, start):
    reader = READERS[who]
    gated.must(f"{SKIP} git commit -q --allow-empty {CREDITED} && {LATER} && git branch other")
    gated.must(f"git switch -q {start}")
    follow(
        gated, assert_push_refused(gated, "git push origin main", **reader), "take it out", **reader
    )
    assert_silent(gated, "git push -q origin main", **reader)
    assert gated.must("git log --format=%s origin/main").split() == ["later", "Precious", "Start"]


def test_a_person_can_allow_a_false_alarm(gated):
    report = assert_refused(gated, f"{STAGE_LEAK} && git commit -qm Sample")
    gated.must(re.search(r"false alarm\? (.*)", report)[1])
    follow(gated, report, "message back")
    assert_silent(gated, "git push -q")
