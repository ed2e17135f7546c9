"""No AI tool is named as a commit's co-author, signer, author or committer, or in its footer."""

from __future__ import annotations

from commit_guard.checks.attribution.identity import is_ai, is_listed
from commit_guard.checks.check import Check
from commit_guard.checks.secrets import mask_secrets
from commit_guard.core.change import COMMIT_MESSAGE
from commit_guard.core.finding import ATTRIBUTION, Finding

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from commit_guard.checks.attribution.lines import Credit
    from commit_guard.core.change import Change
    from commit_guard.core.policy import Policy

DROP_LINE = "Commit again without this line."
# A cloud session or a CI action sets git's config to its own identity, and may set it back.
OUTRANK_CONFIG = (
    "\nWhere a session sets its own identity, GIT_AUTHOR_NAME, GIT_AUTHOR_EMAIL, GIT_COMMITTER_NAME"
    " and GIT_COMMITTER_EMAIL override it. Or the user can list it under allow.identities."
)
# The policy's switch for each kind: its rule, and the remedy.
KINDS = {
    "co_author": ("ai-co-author", DROP_LINE),
    "signer": ("ai-signer", DROP_LINE),
    "author": ("ai-author", "Commit again with the user's own name and address as the author."),
    "committer": ("ai-committer", "Commit again with the user's own user.name and user.email."),
    "footer": ("ai-footer", DROP_LINE),
    "link": ("ai-link", DROP_LINE),
    "assisted_by": ("ai-assisted-by", DROP_LINE),
}
EXCERPT_LENGTH = 160
TAG_MESSAGE = "message of tag "
# How the names of a pull request's description end.
MARKDOWN_PARTS = ("description", "body")


class Attribution(Check):
    name = "attribution"
    rules = tuple(rule for rule, _ in KINDS.values())

    def check_commit(self, change: Change) -> Iterator[Finding]:
        for kind, identity in (("author", change.author), ("committer", change.committer)):
            if identity and _is_barred(kind, identity, is_ai(identity), self.policy):
                finding = _finding(kind, identity, kind)
                finding.remedy += OUTRANK_CONFIG
                if change.message_name.startswith(TAG_MESSAGE):
                    finding.part = f"tagger of tag {change.message_name.removeprefix(TAG_MESSAGE)}"
                    finding.remedy = finding.remedy.replace("Commit", "Tag")
                yield finding
        if change.message:
            yield from self._check_message(change.message, change.message_name)

    def _check_message(self, message: str, name: str) -> Iterator[Finding]:
        from commit_guard.checks.attribution.lines import credits_in

        if name.endswith(MARKDOWN_PARTS) and not name.startswith(TAG_MESSAGE):
            from commit_guard.checks.attribution.quotations import without_quotations

            message = without_quotations(message)
        for credit in credits_in(message):
            named = [(credit.to, credit.is_ai), *((other, is_ai(other)) for other in credit.others)]
            if any(_is_barred(credit.kind, *each, self.policy) for each in named):
                yield from self._report(credit, name)

    def _report(self, credit: Credit, name: str) -> Iterator[Finding]:
        from commit_guard.checks.attribution import disclosure

        if disclosure.is_disclosure(credit, self.policy):
            return
        finding = _finding(credit.kind, credit.text, name)
        finding.line, finding.end_line = credit.line, credit.end_line
        if name != COMMIT_MESSAGE:
            finding.remedy = f"Remove this line from the {name}."
        elif key := disclosure.disclosure_trailer(self.policy):
            tool = mask_secrets(disclosure.tool_name(credit, self.policy))[:EXCERPT_LENGTH]
            finding.remedy = f"{disclosure.DISCLOSE} `{key}: {tool}`."
        yield finding


CHECK = Attribution


def _is_barred(kind: str, identity: str, known_ai: bool, policy: Policy) -> bool:
    if not policy.attribution[kind]:
        return False
    barred = known_ai or is_listed(identity, policy.attribution["identities"])
    return barred and not is_listed(identity, policy.allow["identities"])


def _finding(kind: str, text: str, part: str) -> Finding:
    rule, remedy = KINDS[kind]
    excerpt = mask_secrets(text.strip())[:EXCERPT_LENGTH]
    return Finding(ATTRIBUTION, rule, part=part, excerpt=excerpt, remedy=remedy)
