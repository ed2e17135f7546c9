"""Reading a stream of Changes once, and showing every part of it to every check."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from commit_guard.checks.check import Check, Found
from commit_guard.core.change import DELETED, Change, Hunk
from commit_guard.core.finding import ALLOW_COMMENT, KNOWN_SECRET, Finding, Outcome
from commit_guard.core.found_values import FoundValues
from commit_guard.core.policy import Policy


class Runner:
    def __init__(self, modules: Sequence[str], policy: Policy, *, whole_files: bool) -> None:
        self.policy = policy
        self.whole_files = whole_files
        self.outcome = Outcome()
        self.outcome.help = policy.value("help")
        loaded = [__import__(f"{__package__}.{name}", fromlist=["CHECK"]) for name in modules]
        classes = [module.CHECK for module in loaded]
        checks: list[Check] = [check_class(policy) for check_class in classes]
        if policy.value("levels"):
            from commit_guard.checks.levels import require_known_names

            require_known_names(policy, checks)
        if policy.machine:
            from commit_guard.checks.levels import checks_of_machine

            checks += checks_of_machine(policy.machine, classes)
        self.checks = [check for check in checks if check.is_on()]
        self._of_files = _that_define("check_file", self.checks)
        self._of_hunks = _that_define("check_hunk", self.checks)

    def run(self, changes: Iterable[Change]) -> Outcome:
        # Once it has freed a block this large, glibc keeps smaller ones for the next file, and does
        # not ask the system for each. That saves up to a tenth of a large job.
        bytes(8 << 20)
        found: list[Found] = []
        with FoundValues() as values:
            for change in changes:
                if in_change := list(self._distinct(self._check(change), change)):
                    found += sorted(in_change, key=_file_order)
            if found:
                from commit_guard.checks.exemptions import mark_exempt

                self._mask_names(finding for _, finding in found)
                mark_exempt(found, whole_files=self.whole_files)
            for check in self.checks:
                check.finish()
            values.mask_findings(finding for _, finding in found)
        if self.policy.machine:
            from commit_guard.checks.levels import strictest_of_twins

            found = strictest_of_twins(found, self.policy.machine)
        for check, finding in found:
            if finding.rule == KNOWN_SECRET:  # its hash could be used to test guesses
                finding.fingerprint = None
            self._list_for(check, finding).append(finding)
        return self.outcome

    def _check(self, change: Change) -> Iterator[Found]:
        outcome = self.outcome
        contents, change.contents = change.contents, ()
        if change.commit is not None:
            outcome.commits += 1
        if change.message is not None:
            outcome.messages += 1
        for check in self.checks:
            for finding in check.check_commit(change):
                yield check, finding
        counted_to = 0  # the hunks of a large file overlap
        for item in contents:
            if isinstance(item, Hunk):
                if item.added:
                    outcome.lines += sum(map(len, item.added)) - _repeated(item, counted_to)
                    counted_to = item.added[-1].stop
                for check in self._of_hunks:
                    for finding in check.check_hunk(item):
                        yield check, finding
            else:
                counted_to = 0
                if item.status != DELETED:
                    outcome.files += 1
                for check in self._of_files:
                    for finding in check.check_file(item):
                        yield check, finding

    def _distinct(self, found: Iterable[Found], change: Change) -> Iterator[Found]:
        seen = set()  # the hunks of a large file overlap
        for check, finding in found:
            key = (check, finding.rule, finding.place, finding.fingerprint)
            if key not in seen:
                seen.add(key)
                finding.commit = change.commit
                yield check, finding

    def _mask_names(self, findings: Iterable[Finding]) -> None:
        """A file or a tag may be named after a token. A hash in its name is only that."""
        from commit_guard.checks.secrets import mask_tokens

        masked = cache(lambda name: mask_tokens(name, self.policy))
        for finding in findings:
            if finding.path:
                finding.remedy = finding.remedy.replace(finding.path, masked(finding.path))
                finding.path = masked(finding.path)
            if finding.part:
                finding.remedy = finding.remedy.replace(finding.part, masked(finding.part))
                finding.part = masked(finding.part)

    def _list_for(self, check: Check, finding: Finding) -> list[Finding]:
        if finding.kind == ALLOW_COMMENT:
            return self.outcome.allow_comments
        if finding.allowed_by:
            return self.outcome.allowed
        return self.outcome.warnings if check.warns_of(finding.rule) else self.outcome.findings


def _that_define(step: str, checks: list[Check]) -> list[Check]:
    return [check for check in checks if getattr(type(check), step) is not getattr(Check, step)]


def _repeated(hunk: Hunk, counted_to: int) -> int:
    """How many of its added lines the piece before it had too."""
    if not counted_to:
        return 0
    return sum(len(range(lines.start, min(lines.stop, counted_to))) for lines in hunk.added)


def _file_order(found: Found) -> tuple[bool, str]:
    return found[1].path is None, found[1].path or ""
