"""Credit is taken out or disclosed, and what results passes the same policy."""

from pathlib import Path

import pytest

from commit_guard.checks import run_checks
from commit_guard.checks.attribution.rewriting import rewrite_credit
from commit_guard.core.change import Change
from commit_guard.core.policy import Policy

ROWS = Path(__file__).with_name("attribution_cases.tsv").read_text(encoding="utf-8").splitlines()
CLAUDE = "Co-Authored-By: Claude Opus 4.5 <noreply@anthropic.com>"
FOOTER = "🤖 Generated with [Claude Code](https://claude.com/claude-code)"
PAT = "Co-authored-by: Pat <pat@example.org>"
SIGNED = "Signed-off-by: Dev <dev@example.org>"
DISCLOSED = "Assisted-by: Claude Opus 4.5"


def policy_of(on_credit, required=""):
    policy = Policy()
    policy.attribution["on_credit"] = on_credit
    policy.message["require_from_agents"] = required
    return policy


def findings(message, policy):
    return run_checks([Change(message=message, by_agent=True)], policy).findings


@pytest.mark.parametrize(
    ("body", "removed", "disclosed"),
    [
        (f"{FOOTER}\n\n{CLAUDE}", "", DISCLOSED),
        (f"{CLAUDE}\n{PAT}\n{SIGNED}", f"{PAT}\n{SIGNED}", f"{PAT}\n{DISCLOSED}\n{SIGNED}"),
        (f"{CLAUDE}, Pat <p@example.org>", *["Co-Authored-By: Pat <p@example.org>"] * 2),
        (f"Why: it broke\nat night.\n{CLAUDE}", "Why: it broke\nat night.", f"\n\n{DISCLOSED}"),
        (f"Assisted-by: Claude Code\n{CLAUDE}", *["Assisted-by: Claude Code"] * 2),
        (f"{CLAUDE}\nMade-with: Cursor", "", f"{DISCLOSED}\nAssisted-by: Cursor"),
        ("Claude-Session: https://claude.ai/code/session_1", "", "Assisted-by: Claude"),
        ("Co-authored-by: Happy <yesreply@happy.engineering>", "", "Assisted-by: Happy (AI)"),
    ],
)
def test_the_rest_of_the_message_stays(body, removed, disclosed):
    message = f"Fix\n\n{body}\n"
    assert rewrite_credit(message, policy_of("remove")) == f"Fix\n\n{removed}".rstrip() + "\n"
    rewritten = rewrite_credit(message, policy_of("disclose"))
    assert disclosed in rewritten
    assert rewritten.count("Assisted-by") == max(1, disclosed.count("Assisted-by"))


@pytest.mark.parametrize("required", ["Assisted-by", "Generated-by"])
def test_every_labelled_credit_becomes_a_trailer_that_passes(required):
    policy = policy_of("refuse", required)
    policy.attribution["assisted_by"] = True
    for line in (row.partition("\t")[2] for row in ROWS if row.startswith("ai-")):
        rewritten = rewrite_credit(f"Fix\n\n{line}\n", policy)
        assert findings(rewritten, policy) == [], rewritten
        assert rewrite_credit(rewritten, policy) == rewritten


def test_the_refusal_names_a_trailer_that_passes():
    policy = policy_of("refuse", "Generated-by")
    remedy = findings(f"Fix\n\n{CLAUDE}", policy)[0].remedy
    assert findings("Fix\n\n" + remedy.split("`")[1], policy) == []


@pytest.mark.parametrize("required", ["Co-authored-by", "Signed-off-by"])
def test_requiring_a_persons_trailer_allows_no_tool_in_it(required):
    policy = policy_of("disclose", required)
    assert len(findings(f"Fix\n\n{required}: Codex <noreply@openai.com>", policy)) == 1
    assert findings(f"Fix\n\n{required}: Dev <dev@example.org>", policy) == []
    assert rewrite_credit(f"Fix\n\n{CLAUDE}", policy) == f"Fix\n\n{DISCLOSED}\n"


def test_only_the_given_rules_are_taken_out():
    rewritten = rewrite_credit(f"Fix\n\n{FOOTER}\n\n{CLAUDE}\n", Policy(), {"ai-co-author"})
    assert rewritten == f"Fix\n\n{FOOTER}\n"
