"""Checking one prediction, by a policy that the agent cannot have loosened."""

from collections.abc import Iterator

from commit_guard.api import trust
from commit_guard.checks import run_checks
from commit_guard.core.change import Change
from commit_guard.core.errors import GuardError
from commit_guard.core.finding import ATTRIBUTION, MESSAGE, SECRET, Finding, Outcome
from commit_guard.core.paths import from_git_bash
from commit_guard.core.policy import Policy, is_policy_path, load_policy
from commit_guard.core.verdict import ASK, Objection, ToolCall
from commit_guard.gate.installed import is_live, rewrites_messages
from commit_guard.git.repository import Repository
from commit_guard.git.run import Git
from commit_guard.hook.predict.prediction import (
    COMMIT,
    FORGE_TEXTS,
    PUSH,
    UNCOMMITTED_TEXTS,
    Prediction,
)

MANY_COMMITS = 2000
NEEDS_APPROVAL = "This lets more through the check, so it needs the user's approval."


class Assessment:
    """What speaks against one prediction."""

    def __init__(self, prediction: Prediction) -> None:
        self.action = prediction.action
        self.top = prediction.top
        self.findings: list[Finding] = []
        self.warnings: list[Finding] = []
        self.objections: list[Objection] = []
        # Why the findings may be wrong; or those that were left to the gate for that reason.
        self.guess: str | None = None
        self.left_to_gate: list[Finding] = []
        # The id of the commit's tree, if the user must approve it.
        self.tree_to_approve: str | None = None

    @property
    def has_something_to_say(self) -> bool:
        return bool(self.findings or self.objections or self.warnings)


class Assessor:
    """Checks the predictions of one call."""

    def __init__(self, call: ToolCall) -> None:
        self.call = call
        # The committed policy of each repository met, by its git folder.
        self.policies: dict[str | None, Policy] = {}

    def assess(self, prediction: Prediction, allowing: set[str], *, in_doubt: bool) -> Assessment:
        """`allowing` has the fingerprints and places that the call gives to `allow`."""
        assessment = Assessment(prediction)
        committed, loosenings = self._committed_policy(prediction)
        policy = committed
        # A commit that changes the policy is checked by the new one, and the user is asked about
        # whatever that loosens.
        if prediction.tree and any(map(committed.depends_on, prediction.files)):
            policy = trust.with_known_values(load_policy(prediction.tree()), prediction.top)
            loosenings = loosenings or _loosenings(prediction, committed, policy)
        outcome = self._outcome(prediction, policy)

        # The user is asked about `allow` itself, and a yes settles those findings.
        findings = [it for it in outcome.findings if not _is_named(it, allowing)]
        assessment.findings = _that_count(findings, prediction, in_doubt)
        assessment.warnings = _that_count(outcome.warnings, prediction, in_doubt)
        if prediction.guess and not in_doubt:
            self._weigh_guess(assessment, prediction)
        if assessment.findings and prediction.tree and prediction.top:
            from commit_guard.api.advice import fit_advice

            fit_advice(assessment.findings, prediction.top, policy, from_git_bash(self.call.cwd))

        questions = [Objection(ASK, "loosens-policy", it, NEEDS_APPROVAL) for it in loosenings]
        if prediction.action == COMMIT and committed.allow["comments"]:
            questions += [
                Objection(ASK, "new-allow-comment", comment.place, NEEDS_APPROVAL)
                for comment in outcome.allow_comments
            ]
        if questions and prediction.tree:
            assessment.tree_to_approve = prediction.tree().revision
        assessment.objections = questions + _against_skipping(prediction, committed)
        return assessment

    def _weigh_guess(self, assessment: Assessment, prediction: Prediction) -> None:
        """Findings that rest on a guess are left to the gate, which sees the real commit."""
        unsure = [it for it in assessment.findings if not _is_sure(it, prediction)]
        if not unsure:
            return
        if self._gate_will_check(prediction):
            assessment.left_to_gate = unsure
            assessment.findings = [it for it in assessment.findings if it not in unsure]
        else:
            assessment.guess = prediction.guess

    def _outcome(self, prediction: Prediction, policy: Policy) -> Outcome:
        # A long history may take more time than a hook has, and the gate will read it anyway.
        if len(prediction.commits) > MANY_COMMITS and self._gate_will_check(prediction):
            return Outcome()
        if prediction.check:
            return prediction.check(policy)
        outcome = run_checks(prediction.changes(), policy)
        has_credit = any(finding.kind == ATTRIBUTION for finding in outcome.reported())
        if has_credit and self._gate_will_rewrite(prediction, policy):
            return run_checks(_with_credit_rewritten(prediction, policy), policy)
        return outcome

    def _gate_will_rewrite(self, prediction: Prediction, policy: Policy) -> bool:
        if policy.attribution["on_credit"] == "refuse":
            return False
        repository = self._as_hooks_see_it(prediction)
        if repository is None or not prediction.prepares_message:
            return False
        return rewrites_messages(repository, command=self.call.text)

    def _committed_policy(self, prediction: Prediction) -> tuple[Policy, list[str]]:
        """The policy, and what loosens it. A commit may replace a broken one, with approval."""
        repository = prediction.repository
        key = repository.git_dir if repository else None
        try:
            if key not in self.policies:
                self.policies[key] = trust.for_agent(repository)
        except GuardError:
            if not (prediction.tree and any(map(is_policy_path, prediction.files))):
                raise
            from commit_guard.api.loosening import REPLACES_UNREADABLE

            return trust.for_agent(None), [REPLACES_UNREADABLE]
        return self.policies[key], []

    def _gate_will_check(self, prediction: Prediction) -> bool:
        is_push = prediction.action == PUSH
        if is_push and prediction.skips:
            return False
        repository = self._as_hooks_see_it(prediction)
        return bool(repository and is_live(repository, for_push=is_push, command=self.call.text))

    def _as_hooks_see_it(self, prediction: Prediction) -> Repository | None:
        """The repository in the agent's environment, which may switch git's hooks off."""
        if not prediction.repository or prediction.is_new_repository or not prediction.runs_as_seen:
            return None
        git = prediction.repository.git
        return Repository(Git(git.cwd, {**git.env, **self.call.environment}, git.options))


def _loosenings(prediction: Prediction, old: Policy, new: Policy) -> list[str]:
    """How the commit loosens the policy, but for what the user or a merged commit has allowed."""
    from commit_guard.api.loosening import loosened_from_all
    from commit_guard.gate.approvals import is_allowed_by_user

    assert prediction.repository
    git = prediction.repository.git
    places = loosened_from_all(new, [old, *(trust.in_commit(git, it) for it in prediction.merged)])
    return [place for place in places if not is_allowed_by_user(prediction.top, place)]


def _with_credit_rewritten(prediction: Prediction, policy: Policy) -> Iterator[Change]:
    from commit_guard.checks.attribution.rewriting import rewrite_credit

    for change in prediction.changes():
        rewritten = rewrite_credit(change.message or "", policy)
        if rewritten.strip():  # git makes no commit without a message
            change.message = rewritten
        yield change


def _that_count(findings: list[Finding], prediction: Prediction, in_doubt: bool) -> list[Finding]:
    """The findings that apply to this kind of prediction, with advice that fits it."""
    if prediction.action in UNCOMMITTED_TEXTS:
        findings = [finding for finding in findings if finding.kind == SECRET]
    if in_doubt:  # the message is not known then, and so neither is its form
        findings = [finding for finding in findings if finding.kind != MESSAGE]
    if prediction.action in FORGE_TEXTS:
        for finding in findings:
            finding.remedy = finding.remedy.replace("Commit again", "Send it again")
            if finding.path:
                finding.remedy = "Send it again without this value."
    return findings


def _is_named(finding: Finding, allowing: set[str]) -> bool:
    """Only a finding with a fingerprint can be allowed."""
    return bool(finding.fingerprint and allowing & {finding.fingerprint, finding.place})


def _is_sure(finding: Finding, prediction: Prediction) -> bool:
    """A message is what it is, whatever happens to the files. A push's commits may all change."""
    return prediction.is_message_known and finding.path is None and not finding.commit


def _against_skipping(prediction: Prediction, policy: Policy) -> list[Objection]:
    decision = policy.agent["skip_hooks"]
    if not prediction.skips or decision == "allow":
        return []
    how, hooks = prediction.skips
    remedy = (
        f"This skips the repository's {' and '.join(hooks)} hook. Run the command without it,"
        " and fix what the hook reports."
    )
    return [Objection(decision, "skips-hooks", how, remedy)]
