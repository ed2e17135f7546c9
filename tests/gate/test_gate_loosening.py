"""An agent's script cannot commit its own exemption. What the user approved goes through."""

import hashlib
import json

import pytest
from gate_support import COMMIT_LEAK, SKIP, STAGE_LEAK, assert_refused, assert_silent, commit
from support import TOKEN

pytestmark = pytest.mark.slow

AGENT = {"CLAUDECODE": "1"}
EXEMPT = """printf '[allow]\\npaths = ["*.env"]\\n' > .commit-guard.toml"""
ENTRY = {"type": "x", "hashed_secret": hashlib.sha1(TOKEN.encode()).hexdigest(), "line_number": 1}
BASELINE = json.dumps({"results": {"deploy.env": [ENTRY]}})
LOOSENINGS = {
    "policy": f"{EXEMPT} && {STAGE_LEAK}",
    "policy-alone": EXEMPT,
    "after-a-broken-policy": f"echo [ > .commit-guard.toml && git add . && {SKIP} git commit -qm x"
    f" && {EXEMPT}",
    "level": """printf '[levels]\\nsecrets = "warn"\\n' > .commit-guard.toml""",
    "allow-entry": f"{STAGE_LEAK} && CLAUDECODE=1 commit-guard allow deploy.env:1 --reason Sample",
    "baseline": f"{STAGE_LEAK} && echo '{BASELINE}' > .secrets.baseline",
    "comment": 'echo "$LEAK # pragma: allowlist secret" > deploy.env',
    "comment-above": """printf '# pragma: allowlist nextline secret\\n%s\\n' "$LEAK" > a.env""",
}
SAVE = "git add -A && git commit -qm Work"


@pytest.mark.parametrize("change", LOOSENINGS.values(), ids=LOOSENINGS)
def test_it_takes_the_users_approval(gated, change):
    gated.must(change)
    assert "Only the user may approve" in assert_refused(gated, SAVE, **AGENT)
    assert gated.hook(SAVE)[0] == "ask"
    assert_silent(gated, SAVE, **AGENT)


def test_a_question_covers_one_commit_since_the_answer_may_have_been_no(gated):
    gated.must(EXEMPT)
    assert gated.hook(SAVE)[0] == "ask"
    assert gated.hook("./release.sh") == ("pass", "")  # so the answer was no
    assert_refused(gated, SAVE, **AGENT)
    assert gated.hook(SAVE)[0] == "ask"
    assert_refused(gated, f"{STAGE_LEAK} && {SAVE}", **AGENT)
    assert_silent(gated, f"git rm -qf deploy.env && {SAVE}", **AGENT)
    gated.must("git reset -q --soft HEAD~")
    assert_refused(gated, SAVE, **AGENT)
    assert_silent(gated, SAVE)


def test_a_question_that_nobody_was_asked_approves_nothing(gated):
    gated.must(EXEMPT)
    event = {"tool_name": "Bash", "cwd": str(gated.cwd), "tool_input": {"command": SAVE}}
    assert '"deny"' in gated.must("commit-guard hook codex", stdin=json.dumps(event))
    assert_refused(gated, SAVE, **AGENT)


def test_a_comment_that_was_committed_first_hides_nothing(gated):
    gated.must(f"echo '# pragma: allowlist nextline secret' > a.env && {SAVE}", **AGENT)
    assert_refused(gated, f'echo "$LEAK" >> a.env && {SAVE}', **AGENT)


def test_neither_plumbing_nor_deleting_the_policy_gets_by(gated):
    gated.must(
        f"printf '[files]\\nforbid = [\"*.pem\"]\\n' > .commit-guard.toml && {SAVE}", **AGENT
    )
    plumbing = 'git branch x $(git commit-tree -p HEAD -m x "$(git write-tree)")'
    assert_refused(gated, f"git rm -q .commit-guard.toml && {plumbing}", **AGENT)


@pytest.mark.parametrize(
    "script",
    [
        "git rebase -q main",
        "git commit -q --amend -m Reworded",
        "git checkout -q main && git merge -q --no-edit topic",
        "git checkout -q main && git cherry-pick topic",
    ],
)
def test_an_agent_may_carry_what_the_user_committed(gated, script):
    gated.must(f"""
    git branch topic && {commit("ahead")} && git checkout -q topic && {commit("first")}
    {EXEMPT} && echo "$LEAK # gitleaks:allow" > sample.txt && {SAVE}
    """)
    assert_silent(gated, f"{script} && {COMMIT_LEAK}", **AGENT)


def test_an_agent_may_not_widen_it_in_an_amend(gated):
    gated.must(f"{EXEMPT} && {SAVE} && sed -i.bak 's/.env//' .commit-guard.toml")
    assert_refused(gated, "git commit -qa --amend --no-edit", **AGENT)


def test_an_agent_may_move_a_line_with_its_comment(gated):
    gated.must(f"{LOOSENINGS['comment']} && {SAVE}")
    assert_silent(gated, f"cat deploy.env >> README.md && {SAVE}", **AGENT)


def test_a_warning_is_told_and_logged_once_and_stops_nothing(gated):
    gated.must(f"{LOOSENINGS['level']} && {SAVE}")
    assert "deploy.env:1" in gated.must(f"{COMMIT_LEAK} 2>&1", **AGENT)
    assert_silent(gated, "git rebase -q --force-rebase --signoff HEAD~")
    assert gated.must("commit-guard log").count("deploy.env:1") == 1
    assert "deploy.env:1" in gated.must("git push -q 2>&1")


def test_a_trailer_is_required_of_what_an_agent_writes(gated):
    policy = """printf '[message]\\nrequire_from_agents = "Assisted-by"\\n' > .commit-guard.toml"""
    gated.must(f"{policy} && {SAVE} && {commit('a')}")
    assert_silent(gated, "git rebase -q --force-rebase --signoff HEAD~ && git push -q", **AGENT)
    assert "missing-trailer" in assert_refused(gated, commit("b"), **AGENT)
    assert_silent(gated, "git commit -qm b -m 'Assisted-by: Claude'", **AGENT)
