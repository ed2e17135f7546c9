"""Examining one tool call in full: its steps, what they would record, and the objections."""

from __future__ import annotations

import os

from commit_guard.core.errors import GuardError, describe
from commit_guard.core.paths import from_git_bash
from commit_guard.core.verdict import ASK, BASH, DENY, MCP, POWERSHELL, Objection, Verdict
from commit_guard.git.scratch import Scratch
from commit_guard.hook import mcp
from commit_guard.hook.deadline import Deadline, Stopped
from commit_guard.hook.doubt import find_doubts, of_whole_text
from commit_guard.hook.predict import predict
from commit_guard.hook.predict.prediction import Prediction
from commit_guard.hook.tampering import tampering
from commit_guard.hook.triage import may_record, spelled_actions
from commit_guard.shell import ROUGH, readings
from commit_guard.shell.cursor import BadSyntax
from commit_guard.shell.syntax import Unreadable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from commit_guard.core.finding import Finding
    from commit_guard.core.policy import Policy
    from commit_guard.core.verdict import ToolCall
    from commit_guard.git.repository import Repository
    from commit_guard.hook.doubt import Doubt
    from commit_guard.shell.command import Command
    from commit_guard.shell.interpreter import Shell


class Inspection:
    """`watcher` sees each exact prediction while its changes can still be read."""

    def __init__(
        self,
        call: ToolCall,
        *,
        guards: bool = False,
        watcher: Callable[[Prediction], None] | None = None,
    ) -> None:
        self.call = call
        self.cwd = from_git_bash(call.cwd)
        self.is_command = call.kind in (BASH, POWERSHELL)
        self.guards = guards
        self.watcher = watcher
        self.shells: list[Shell] = []
        self.predictions: list[Prediction] = []
        self.findings: list[Finding] = []
        self.warnings: list[Finding] = []
        self.objections: list[Objection] = []
        # What the user is asked to approve: a commit's repository, the places, and its message.
        self.questions: list[tuple[Repository, list[str], str | None]] = []
        # Why the check was widened, if it was.
        self.doubt: str | None = None
        # Why findings may be wrong; and those that were left to the gate for that reason.
        self.guesses: list[str] = []
        self.left_to_gate: list[Finding] = []
        # The first action that there is something against, such as "commit" or "push".
        self.blocked_action: str | None = None
        # The committed policy of each repository met, by its git folder.
        self.policies: dict[str | None, Policy] = {}

    @property
    def commands(self) -> list[Command]:
        return [command for shell in self.shells for command in shell.commands]

    def run(self) -> Verdict:
        scratch = Scratch()
        try:
            with Deadline():
                try:
                    if self.is_command:
                        self._examine_command(scratch)
                    elif self.call.kind == MCP:
                        for prediction in mcp.predictions(self.call, scratch):
                            self._check(prediction)
                    if self.guards:
                        self._run_guards()
                except Exception as error:
                    self._fail(error)
                if self.objections or self.findings or self.watcher:
                    self._learn_secrets_of_text()
                return self._verdict()
        except Stopped as error:
            self._fail(error)
            return self._verdict()
        finally:
            scratch.remove()

    def ask_about(self, prediction: Prediction, questions: list[Objection]) -> None:
        self.objections += questions
        if prediction.repository and prediction.action == "commit":
            change = next(iter(prediction.changes()))
            message = change.message if change.is_message_known and not self.doubt else None
            self.questions.append((prediction.repository, [it.place for it in questions], message))

    def _learn_secrets_of_text(self) -> None:
        """Parts of the command are about to be shown, without what marks them as secret."""
        from commit_guard.checks.secrets import remember_secrets_in

        for policy in [*self.policies.values()] or [self._policy_around()]:
            try:
                remember_secrets_in(self.call.text, policy)
            except GuardError:  # a team's pattern took too long
                remember_secrets_in(self.call.text)

    def _policy_around(self) -> Policy:
        from commit_guard.core.policy import Policy, folder_around, load_policy

        # A broken file must not block `ls`. Without the repository's, the user's still counts.
        for files in (folder_around(self.cwd), None):
            try:
                return load_policy(files)
            except (GuardError, OSError):
                continue
        return Policy()

    def _verdict(self) -> Verdict:
        verdict = Verdict(commits=any(item.action == "commit" for item in self.predictions))
        verdict.repository = next((item.top for item in self.predictions if item.top), None)
        if self.findings or self.objections:
            from commit_guard.hook.reason import state_objections

            state_objections(verdict, self)
            verdict.when_asked = self._record_questions
        elif self.warnings:
            from commit_guard.hook.reason import state_warnings

            state_warnings(verdict, self)
        return verdict

    def _record_questions(self) -> None:
        """The gate lets by what the user was asked about: the command runs only on a yes."""
        from commit_guard.gate.approvals import record_question

        for question in self.questions:
            record_question(*question)

    def _examine_command(self, scratch: Scratch) -> None:
        text = self.call.text
        if not os.path.isdir(self.cwd) and may_record(text):
            raise GuardError(f"the folder {self.cwd} does not exist.")
        if "commit" in spelled_actions(text):
            from commit_guard.checks import load_while_git_works

            load_while_git_works()
        try:
            for shell, predictions in predict(text, self.cwd, scratch, dialect=self.call.shell):
                self._add_reading(shell)
                for prediction in predictions:
                    self._check(prediction)
                    if self.watcher:
                        self.watcher(prediction)
                self._check_sources_of_text(shell, predictions)
        except Unreadable as error:
            self._read_roughly(error)
            doubts = of_whole_text(f"it cannot be read: {error}", text, self.cwd)
        else:
            may_matter = self.predictions or may_record(text)
            doubts = find_doubts(text, self.cwd, self.shells) if may_matter else []
        # An exact finding needs no doubt to back it.
        if doubts and not self.findings:
            self._widen(doubts, scratch)

    def _check_sources_of_text(self, shell: Shell, predictions: list[Prediction]) -> None:
        worded = next((it for it in predictions if it.has_unknown_text), None)
        if not worded:
            return
        from commit_guard.hook.message_files import as_messages, files_behind_output

        if changes := as_messages(files_behind_output(shell)):
            sources = Prediction(worded.action, worded.repository, lambda: changes)
            sources.guess = "a part of the message is not known, so its sources were checked"
            sources.is_message_known, sources.runs_as_seen = False, worded.runs_as_seen
            self._check(sources)

    def _add_reading(self, shell: Shell) -> None:
        self.shells.append(shell)
        self.objections += tampering(self.call, shell)

    def _read_roughly(self, error: Unreadable) -> None:
        """Tampering and the guards still get to see the commands that can be made out."""
        if self.guards and not isinstance(error, BadSyntax):
            self._object_to_failure(ASK, f"it cannot be read: {error}.")
        try:
            for shell in readings(self.call.text, self.cwd, dialect=ROUGH):
                self._add_reading(shell)
        except Unreadable:
            pass

    def _widen(self, doubts: list[Doubt], scratch: Scratch) -> None:
        from commit_guard.hook.wide_check import WideCheck

        check = WideCheck(self.call.text, self.cwd, scratch, self.shells, self.predictions)
        for prediction in check.predictions(doubts):
            self.doubt = doubts[0].reason
            self._check(prediction)

    def _check(self, prediction: Prediction) -> None:
        from commit_guard.hook.prediction_check import check_prediction

        self.predictions.append(prediction)
        check_prediction(prediction, self)

    def _run_guards(self) -> None:
        from commit_guard.hook.guards import objections

        self.objections += objections(self.call, self.commands)

    def _fail(self, error: BaseException) -> None:
        cause = str(error) if isinstance(error, Stopped) else describe(error)
        records = may_record(self.call.text) if self.is_command else mcp.may_record(self.call)
        if self.predictions or records:
            self._object_to_failure(DENY, cause)
        elif self.guards:
            self._object_to_failure(ASK, cause)

    def _object_to_failure(self, decision: str, cause: str) -> None:
        remedy = f"commit-guard could not check this, because {cause}"
        self.objections.append(Objection(decision, "could-not-check", "", remedy))
