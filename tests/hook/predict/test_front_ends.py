"""Front ends other than jj, by their verbs. None of them is run."""

import pytest
from real_git import filled

from commit_guard.hook.predict import FRONT_END_NAMES
from commit_guard.hook.predict.front_ends import FRONT_ENDS

PLACES = {
    "new": "echo $LEAK > deploy.env",
    "edited": "echo $LEAK >> README.md",
    "only staged": "echo $LEAK > deploy.env && git add . && echo > deploy.env",
}
COMMITTING = (
    """
    gt create topic -m x --no-interactive; gt c -am x; gt modify --update; gt --cwd src create --all
    gt commit create; gs commit create -a -m x; gs bc topic; gs c c -a; gs -C src branch c topic
    npx @withgraphite/graphite-cli create -a; stg new topic -m x -- README.md; stg refresh
    git branchless amend --untracked add; git branchless record -m x; sl -R . commit -m x
    sl amend -A; but -C . rub a1 b2; but commit topic -m x; git revise -p HEAD; npx cz; git cz
    cz -n cz_jira commit; cz bump --yes; git town hack topic --commit; git town append topic -m x
    glab stack save -m x; git absorb --and-rebase; aicommits --all; oco --yes
""".strip()
    .replace("\n   ", ";")
    .split("; ")
)
NOT_COMMITTING = [
    *("gt log", "gt create --help", "cz --version", "cz check -m x", "git town hack topic"),
    *("gs -sDEVICE=pdfwrite -o out.pdf in.ps", "gt checkout main", "sl status"),
]
WORDS = [
    "gt create -m Add -m '<TRAILER>'",
    "gt squash -m '<TRAILER>'",
    "cd .. && sl commit -m '<TRAILER>'",
    "sl commit -m x -u '<WHO>'",
    "gs branch submit --title Add --body '<TRAILER>'",
    "echo '<TRAILER>' > ../m; gs b sq -F ../m",
    "git town ship -m '<TRAILER>'",
    "echo '<TRAILER>' | git town propose --body-file -",
    "stg new topic -m '<TRAILER>'",
    "git branchless reword -m '<TRAILER>'",
    "but reword abc -m '<TRAILER>'",
    "git flow release finish 1.0 -m '<TRAILER>'",
    "git notes add -m '<TOKEN>'",
]


@pytest.mark.parametrize("place", PLACES)
def test_a_verb_that_commits_may_take_any_change(repo, refuses, place):
    repo.must(PLACES[place])
    commands = COMMITTING if place == "new" else COMMITTING[::6]
    assert [command for command in commands if not refuses(command)] == []


def test_a_clean_tree_passes_and_so_do_other_verbs_beside_a_secret(repo, refuses):
    repo.write("notes.txt", "clean\n")
    assert list(filter(refuses, COMMITTING[::3])) == []
    repo.must(PLACES["new"])
    assert list(filter(refuses, NOT_COMMITTING)) == []


def test_the_gate_decides_which_changes_are_taken_if_it_will_run(repo, refuses):
    repo.must(f"commit-guard install git && {PLACES['new']}")
    assert not refuses("gt create -m x")
    assert refuses("sl commit -m x")


@pytest.mark.parametrize("dirty", [True, False])
def test_their_words_are_checked(refuses, dirty):
    assert [it for it in WORDS if refuses(filled(it, dirty=dirty))] == (WORDS if dirty else [])


def test_submitting_is_a_push(repo, refuses):
    pushes = ["gt submit --stack -m", "gs ss", "git town sync", "sl push", "but push topic"]
    assert not any(map(refuses, pushes))
    repo.must("echo $LEAK > deploy.env && git add . && git commit -qm x")
    assert all(map(refuses, pushes))
    assert not refuses("gt submit --dry-run")
    repo.must("git branch topic && git reset -q --hard HEAD^")
    assert refuses("gs bs --branch topic")
    assert not refuses("gs bs")
    assert all(map(refuses, pushes))


def test_each_front_end_is_reached():
    assert {*FRONT_END_NAMES, "glab"} == FRONT_ENDS.keys()
