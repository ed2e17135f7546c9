"""Examining one tool call in full: its steps, what they would record, and the objections.

The order is: read the command (shell/), predict what it records (predict/), check each prediction
(assessment.py), widen the check if the reading is in doubt (doubt.py, wide_check.py), and word
the verdict (reason.py). Each step returns its result, and Inspection collects them.
"""

from __future__ import annotations

import os

from commit_guard.core.errors import GuardError, describe
from commit_guard.core.paths import from_git_bash
from commit_guard.core.verdict import ASK, BASH, DENY, MCP, POWERSHELL, WRITE, Objection, Verdict
from commit_guard.git.scratch import Scratch
from commit_guard.hook.inspection.deadline import Deadline, Stopped
from commit_guard.hook.inspection.doubt import Doubt, find_doubts, of_whole_text
from commit_guard.hook.predict import predict
from commit_guard.hook.predict.prediction import COMMIT, Prediction
from commit_guard.hook.triage import may_record, may_tamper, may_touch_the_guard, spelled_actions
from commit_guard.shell import ROUGH, readings
from commit_guard.shell.cursor import BadSyntax
from commit_guard.shell.syntax import Unreadable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from commit_guard.core.policy import Policy
    from commit_guard.core.verdict import ToolCall
    from commit_guard.hook.inspection.assessment import Assessment, Assessor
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
        self.assessments: list[Assessment] = []
        # What speaks against the call itself, whatever it records.
        self.objections: list[Objection] = []
        # Why the check was widened, if it was.
        self.doubt: str | None = None
        # The folder and the arguments of each `commit-guard allow` in the command.
        self.allow_calls: list[tuple[str, list[str]]] = []
        self._assessor: Assessor | None = None

    @property
    def commands(self) -> list[Command]:
        return [command for shell in self.shells for command in shell.commands]

    def run(self) -> Verdict:
        scratch = Scratch()
        try:
            with Deadline():
                try:
                    self._examine(scratch)
                except Exception as error:
                    self._fail(error)
                return self._verdict(may_scan=True)
        except Stopped as error:
            self._fail(error)
            return self._verdict(may_scan=False)
        finally:
            scratch.remove()

    def _examine(self, scratch: Scratch) -> None:
        if self.is_command:
            self._examine_command(scratch)
        elif self.call.kind == WRITE:
            from commit_guard.hook.tampering import by_file_tool

            self.objections += by_file_tool(self.call)
        elif self.call.kind == MCP and self._may_matter():
            from commit_guard.hook.predict.mcp_tools import predict_tool

            for prediction in predict_tool(self.call, scratch):
                self._check(prediction)
        if self.guards:
            from commit_guard.hook.guards import objections

            self.objections += objections(self.call, self.commands)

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
                self._check_exact(shell, predictions)
        except Unreadable as error:
            self._read_roughly(error)
            doubts = of_whole_text(f"it cannot be read: {error}", text, self.cwd)
        else:
            doubts = find_doubts(text, self.cwd, self.shells) if self._may_matter() else []
        # An exact finding needs no doubt to back it.
        if doubts and not any(it.findings for it in self.assessments):
            self._widen(text, doubts, scratch)

    def _add_reading(self, shell: Shell) -> None:
        self.shells.append(shell)
        if may_tamper(self.call.text, self.cwd) or any(map(_has_effects, shell.commands)):
            from commit_guard.hook.tampering import allow_calls, by_commands

            self.objections += by_commands(self.call, shell.commands, shell.files)
            self.allow_calls += allow_calls(shell.commands)

    def _check_exact(self, shell: Shell, predictions: list[Prediction]) -> None:
        for prediction in predictions:
            self._check(prediction)
            if self.watcher:
                self.watcher(prediction)
        if partly_known := next((it for it in predictions if it.has_unknown_text), None):
            from commit_guard.hook.inspection.message_files import sources_of_text

            if sources := sources_of_text(partly_known, shell):
                self._check(sources)

    def _read_roughly(self, error: Unreadable) -> None:
        """Tampering and the guards still get to see the commands that can be made out."""
        if self.guards and not isinstance(error, BadSyntax):
            self._object_to_failure(ASK, f"it cannot be read: {error}.")
        try:
            for shell in readings(self.call.text, self.cwd, dialect=ROUGH):
                self._add_reading(shell)
        except Unreadable:
            pass

    def _widen(self, text: str, doubts: list[Doubt], scratch: Scratch) -> None:
        from commit_guard.hook.inspection.wide_check import WideCheck

        check = WideCheck(text, self.cwd, scratch, self.shells, self.predictions)
        for prediction in check.predictions(doubts):
            self.doubt = doubts[0].reason
            self._check(prediction)

    def _check(self, prediction: Prediction) -> None:
        from commit_guard.hook.inspection.assessment import Assessor

        self.predictions.append(prediction)
        if self._assessor is None:
            self._assessor = Assessor(self.call)
        allowing = {word for _, words in self.allow_calls for word in words}
        assessment = self._assessor.assess(prediction, allowing, in_doubt=bool(self.doubt))
        self.assessments.append(assessment)

    def _fail(self, error: BaseException) -> None:
        cause = str(error) if isinstance(error, Stopped) else describe(error)
        if self._may_matter():
            self._object_to_failure(DENY, cause)
        elif self.guards:
            self._object_to_failure(ASK, cause)

    def _may_matter(self) -> bool:
        """Whether the call may record something, or edit a file of the guard."""
        if self.predictions:
            return True
        if self.is_command:
            return may_record(self.call.text)
        if self.call.kind == WRITE:
            return may_touch_the_guard(self.call)
        from commit_guard.hook import mcp

        return self.call.kind == MCP and mcp.may_record(self.call)

    def _object_to_failure(self, decision: str, cause: str) -> None:
        remedy = f"commit-guard could not check this, because {cause}"
        self.objections.append(Objection(decision, "could-not-check", "", remedy))

    def _verdict(self, *, may_scan: bool) -> Verdict:
        """`may_scan` says that there is still time to look for secrets in the command's text."""
        verdict = Verdict()
        if self.objections or any(it.has_something_to_say for it in self.assessments):
            from commit_guard.hook.inspection import reason

            policies = self.policies()
            if may_scan:
                reason.learn_secrets_of(self.call.text, policies)
            verdict = reason.verdict_on(
                self.call, self.objections, self.assessments, self.doubt, policies[0]
            )
            verdict.when_asked = self._record_questions
        verdict.commits = any(it.action == COMMIT for it in self.predictions)
        verdict.repository = next((it.top for it in self.predictions if it.top), verdict.repository)
        return verdict

    def policies(self) -> list[Policy]:
        """The policies that the predictions were checked by, or else the one around the call."""
        from commit_guard.hook.inspection.reason import policy_around

        if self._assessor and self._assessor.policies:
            return list(self._assessor.policies.values())
        return [policy_around(self.cwd)]

    def _record_questions(self, session: str) -> None:
        from commit_guard.gate.approvals import ALLOW_COMMAND, record_question

        for folder, _ in self.allow_calls:
            record_question(folder, ALLOW_COMMAND, session)
        for assessment in self.assessments:
            if assessment.tree_to_approve and assessment.top:
                record_question(assessment.top, assessment.tree_to_approve, session)


def _has_effects(command: Command) -> bool:
    """Whether a step changes a file, a variable or a setting, other than by git's usual work."""
    return any([command.writes, command.removes, command.environment, "config" in command.argv])
