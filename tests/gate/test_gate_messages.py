"""With `on_credit`, the gate takes AI credit out of a message as its commit is made."""

import pytest
from gate_support import INSTALL, assert_refused, commit, count_python_starts, entered, follow
from support import AI_TRAILER, HUMAN_TRAILER

from commit_guard.gate.installed import rewrites_messages

EMPTY = "git commit -q --allow-empty"
CREDITED = '-m Work -m "$TRAILER"'
DISCLOSED = "Work\n\nAssisted-by: Claude Opus 4.5"
# Each editor keeps git's comments, and the diff below them.
WRITE_CREDIT = """GIT_EDITOR='sed -i.bak "1s/.*/Work\\n\\n$TRAILER/"'"""


def set_policy(box, text):
    box.write(".commit-guard.toml", text)
    box.must("git add . && git commit -qm Policy")


def last_message(box):
    return box.must("git log -1 --format=%B").strip()


def test_credit_is_removed_however_the_message_is_given(any_git, repo):
    repo.must(f"{INSTALL} && git switch -qc side && {commit('a')} && git switch -q main")
    set_policy(repo, '[attribution]\non_credit = "remove"')
    for script in (
        f"{EMPTY} --no-verify {CREDITED}",
        f'cd src && {EMPTY} --amend -m Work --trailer "$TRAILER"',
        f"{EMPTY} -n --edit {CREDITED}",
        f"echo b > b && git add b && {WRITE_CREDIT} git commit -qv",
        f"git merge -q side {CREDITED}",
    ):
        done = repo.run(script, CLAUDECODE="1")
        assert (done.returncode, done.stderr.count("\n")) == (0, 1), done.stderr
        assert "AI credit was removed" in done.stderr
        assert last_message(repo) == "Work"


def test_the_users_own_policy_discloses_and_keeps_people(gated):
    policy = '[attribution]\non_credit = "disclose"'
    gated.write(gated.home / ".config/commit-guard/config.toml", policy)
    gated.must(f"{EMPTY} -F -", stdin=f"Café\n\n{AI_TRAILER}\n{HUMAN_TRAILER}\n")
    assert last_message(gated) == f"Café\n\n{HUMAN_TRAILER}\nAssisted-by: Claude Opus 4.5"


def test_the_rest_of_an_edited_message_stays_in_order(gated):
    set_policy(gated, '[attribution]\non_credit = "disclose"')
    text = "Work\n\n# Why\nIt was slow.\n\n# How\n{}Tested on both hosts.\n"
    message = text.format("Generated with Claude Code. ")
    gated.must(f"GIT_EDITOR=true {EMPTY} --cleanup=scissors --edit -F -", stdin=message)
    assert last_message(gated) == text.format("") + "\nAssisted-by: Claude Code"


def test_a_disclosure_after_indented_text_is_a_trailer(gated):
    set_policy(gated, '[attribution]\non_credit = "disclose"')
    gated.must(f"{EMPTY} -F -", stdin=f"Squashed\n\n    Add a\n\n    {AI_TRAILER}\n")
    assert gated.must("git log -1 --format='%(trailers)'").startswith("Assisted-by: Claude")


def test_what_cannot_be_taken_out_is_still_refused(gated):
    gated.write(".commit-guard.toml", '[attribution]\non_credit = "remove"')
    assert_refused(gated, f"{EMPTY} {CREDITED}", CLAUDECODE="1")  # the policy is not committed
    assert_refused(gated, f'{EMPTY} -m "$TRAILER"')
    assert_refused(gated, f"git branch x $(git commit-tree {CREDITED} HEAD^{{tree}})")


def test_a_refusals_advice_keeps_the_required_disclosure(gated):
    set_policy(gated, '[message]\nrequire_from_agents = "Assisted-by"')
    report = assert_refused(gated, f"{EMPTY} {CREDITED}", CLAUDECODE="1")
    follow(gated, report, "Now commit again", CLAUDECODE="1")
    assert last_message(gated) == DISCLOSED


def test_the_default_policy_starts_no_python_for_a_message(gated):
    starts = count_python_starts(gated)
    gated.must(f"{EMPTY} -m Work")
    assert starts() == 1


@pytest.mark.parametrize(("damage", "answer"), [("true", True), ("rm .git/hooks/prep*", False)])
def test_the_agent_hook_can_ask(old_git, gated, damage, answer):
    gated.must(damage)
    with entered(gated) as repository:
        assert rewrites_messages(repository) == answer
