"""What the agent is told when it is stopped, or warned."""

from commit_guard.api import trust
from commit_guard.checks.secrets import mask_secrets, remember_secrets_in
from commit_guard.core.errors import GuardError
from commit_guard.core.finding import Finding
from commit_guard.core.policy import Policy, folder_around, load_policy
from commit_guard.core.verdict import ASK, BASH, DENY, POWERSHELL, Objection, ToolCall, Verdict
from commit_guard.hook.inspection.assessment import Assessment
from commit_guard.hook.reply import MOST_SHOWN, fitted
from commit_guard.report.text import inert, render_findings, render_help, render_warnings
from commit_guard.shell.syntax import UNKNOWN

LONGEST_LINE = 700


def policy_around(folder: str) -> Policy:
    """The policy on disk. If the repository's is broken, the user's still counts."""
    around = folder_around(folder)
    for files in (around, None):
        try:
            return trust.with_known_values(load_policy(files), around.top)
        except (GuardError, OSError):
            continue
    return Policy()


def learn_secrets_of(text: str, policies: list[Policy]) -> None:
    """Have the command's secrets masked, also where a part is shown without its context."""
    for policy in policies:
        try:
            remember_secrets_in(text, policy)
        except GuardError:  # a team's pattern took too long
            remember_secrets_in(text)


def verdict_on(
    call: ToolCall,
    objections: list[Objection],
    assessments: list[Assessment],
    doubt: str | None,
    policy: Policy,
) -> Verdict:
    """`objections` are those against the call itself. `doubt` is why the check was widened."""
    findings = _distinct([finding for it in assessments for finding in it.findings])
    objections = [*objections, *(objection for it in assessments for objection in it.objections)]
    objections = list({(it.rule, it.place): it for it in objections}.values())
    if not (findings or objections):
        return _warning([warning for it in assessments for warning in it.warnings])

    refusals = [objection for objection in objections if objection.decision == DENY]
    decision = ASK
    if findings or refusals:
        decision, objections = DENY, refusals
    action = next((it.action for it in assessments if it.findings or it.objections), "command")
    blocks = [_heading(call, decision, action), *map(_block, objections[:MOST_SHOWN])]
    guess = next((it.guess for it in assessments if it.guess), None)
    if doubt and findings:
        blocks.append(_about_doubt(doubt, action))
    elif guess:
        blocks.append(
            f"This rests on a guess: {_shown(guess)}. If it is wrong, run the other steps first,"
            f" and then the {action} as a call of its own."
        )
    if findings:
        blocks.append(render_findings(findings, for_agent=True, most=MOST_SHOWN))

    causes = [(finding.rule, finding.place) for finding in findings]
    causes += [(objection.rule, _shown(objection.place)) for objection in objections]
    reason = fitted("\n\n".join(blocks))
    if help_text := policy.value("help"):
        reason += f"\n\n{render_help(mask_secrets(help_text, guess=False))}"
    return Verdict(decision, reason, causes, folder_around(call.cwd).top)


def _warning(warnings: list[Finding]) -> Verdict:
    verdict = Verdict()
    verdict.warnings = _distinct(warnings)
    verdict.notice = fitted(render_warnings(verdict.warnings, for_agent=True, most=MOST_SHOWN))
    return verdict


def _heading(call: ToolCall, decision: str, action: str) -> str:
    if decision == ASK:
        return "commit-guard needs the user's approval for this."
    if call.kind not in (BASH, POWERSHELL):
        return "Blocked by commit-guard."
    if action == "commit":
        return "Commit blocked. No part of the command ran, so nothing was staged."
    return f"{action.capitalize()} blocked. No part of the command ran."


def _about_doubt(doubt: str, action: str) -> str:
    verb, plain = "send", "the last one"
    if action in ("commit", "push"):
        verb, plain = action, f"a plain `git {action}`"
    return (
        f"All that this command could {verb} was checked, because {_shown(doubt)}. If it would"
        f" leave out what is found below, run its other steps first, and then {plain} as a call of"
        " its own."
    )


def _distinct(findings: list[Finding]) -> list[Finding]:
    """Several readings of a command may have found the same."""
    return list({(f.rule, f.place, f.commit, f.fingerprint): f for f in findings}.values())


def _shown(text: str) -> str:
    """The text is masked before it is cut, since a part of a secret would not be recognised."""
    return inert(mask_secrets(text.replace(UNKNOWN, "..."))[:LONGEST_LINE])


def _block(objection: Objection) -> str:
    title = f"{objection.rule}  {_shown(objection.place)}".rstrip()
    return "\n    ".join([title, *map(_shown, objection.remedy.split("\n"))])
