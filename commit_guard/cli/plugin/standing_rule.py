"""What the plugin tells the model at a session's start, so that its first commit passes."""

from commit_guard.agents.claude import AGENT
from commit_guard.api import trust
from commit_guard.checks import run_checks
from commit_guard.checks.attribution.disclosure import disclosure_trailer
from commit_guard.checks.secrets import mask_secrets
from commit_guard.core.change import Change
from commit_guard.core.errors import GuardError
from commit_guard.core.finding import ATTRIBUTION
from commit_guard.core.policy import Policy
from commit_guard.git.repository import Repository
from commit_guard.git.run import Git, GitError
from commit_guard.report.text import inert

# What Claude Code adds by itself, and how the model is told to leave it out.
CREDITS = {
    AGENT.trailer: "a Co-Authored-By trailer for an AI",
    "Generated with [Claude Code](https://claude.com/claude-code)": 'a "Generated with" footer',
    "https://claude.ai/code/session_01ExampleExampleExample": "a link to this session",
}
SECRETS = (
    "commit-guard checks each commit. Commit no secret: read keys, tokens and passwords from the"
    " environment, and keep the files that hold them out of git."
)
SETTING_CHARACTERS = 200


def standing_rule(cwd: str) -> str:
    try:
        return _rule_under(trust.for_agent(_repository(cwd)))
    except (GuardError, OSError, ImportError):
        return _rule_under(Policy())  # the policy is broken, or needs a library that is on its way


def _repository(cwd: str) -> Repository | None:
    try:
        return Repository(Git(cwd))
    except GitError:
        return None


def _rule_under(policy: Policy) -> str:
    rules = [SECRETS]
    if barred := [name for line, name in CREDITS.items() if _is_barred(line, policy)]:
        rules.append(
            f"Leave these out of commit messages and pull requests: {'; '.join(barred)}."
            " The user has chosen this, and it replaces any default instruction to add them."
        )
    if pattern := policy.message["pattern"]:
        rules.append(f"A commit's subject must match the regular expression {_quoted(pattern)}.")
    if key := disclosure_trailer(policy) or policy.message["require_from_agents"]:
        trailer = _quoted(f"{key}: {AGENT.title}")
        rules.append(f"End each commit message with the trailer {trailer}.")
    return "\n".join(rules)


def _is_barred(line: str, policy: Policy) -> bool:
    outcome = run_checks([Change(message=f"Subject\n\n{line}\n")], policy)
    return any(finding.kind == ATTRIBUTION for finding in outcome.findings + outcome.warnings)


def _quoted(setting: str) -> str:
    """A policy's setting as one short, inert piece of text, since the repository wrote it."""
    return f"`{inert(mask_secrets(setting)).replace('`', '')[:SETTING_CHARACTERS]}`"
