"""Disclosure: a trailer, such as `Assisted-by`, that names an AI tool without crediting it."""

import re

from commit_guard.checks.attribution import names
from commit_guard.checks.attribution.identity import is_ai, is_listed, split_identity, words_of
from commit_guard.checks.attribution.lines import Credit, kind_of_trailer
from commit_guard.core.policy import Policy

USUAL_TRAILER = "Assisted-by"
# How the remedy of a credit starts where the policy wants disclosure.
DISCLOSE = "Disclose the tool instead, with the trailer"
TOOL_WORDS = names.TOOLS | names.NAMESAKES | names.MODEL_FAMILIES | names.GENERIC_AI_WORDS
# The refusal's own placeholder is no tool.
TOOL_AND_MODEL = r"(?!TOOL:)[\w .-]+:[\w./-]+(?: |$)"
# An indented line continues the trailer above it.
TRAILERS = r"(?:(?:[\w-]+ *: |\(cherry picked from commit ).*\n(?:[ \t].*\n)*)+"


def required_trailer(policy: Policy) -> str:
    return str(policy.message["require_from_agents"]).rstrip(": ")


def disclosure_trailer(policy: Policy) -> str:
    """The key of the trailer with which the policy wants tools disclosed, or "" for none."""
    required = required_trailer(policy)
    kind = kind_of_trailer(required)
    # A required sign-off is the user's own, as long as the policy refuses a tool's.
    is_for_people = kind in ("co_author", "signer") and policy.attribution[kind]
    if required and not is_for_people:
        return required
    return USUAL_TRAILER if policy.attribution["on_credit"] == "disclose" else ""


def is_disclosure(credit: Credit, policy: Policy) -> bool:
    """Whether the credit is the very trailer that the policy asks for."""
    key = disclosure_trailer(policy)
    return bool(key) and credit.kind != "co_author" and bool(_values(credit.text, key))


def trailer_values(message: str, key: str) -> list[str]:
    return _values(_last_paragraph(message), key)


def _last_paragraph(message: str) -> str:
    """Where git looks for trailers. The subject does not count."""
    _subject, *paragraphs = re.split(r"\n\s*\n", message.strip())
    return paragraphs[-1] if paragraphs else ""


def _values(text: str, key: str) -> list[str]:
    return re.findall(rf"(?im)^{re.escape(key)} *: *(\S.*?)\s*$", text)


def is_tool_name(value: str, policy: Policy) -> bool:
    """Whether a trailer's value names a known tool, a listed one, or any as `TOOL:MODEL`."""
    listed = [*policy.attribution["identities"], *policy.allow["identities"]]
    if is_ai(value) or is_listed(value, listed):
        return True
    name, address = split_identity(value)
    if address:
        return False
    words = words_of(name.lower().replace("(", " ").replace(")", " "))
    return not TOOL_WORDS.isdisjoint(words) or bool(re.match(TOOL_AND_MODEL, name))


def tool_name(credit: Credit, policy: Policy) -> str:
    """What a disclosure calls the tool that a credit names."""
    if credit.kind == "link":
        # The session's address is not disclosed, but its key or its host tells the tool.
        known = (word for word in words_of(credit.text.lower()) if word in TOOL_WORDS)
        word = next(known, "ai")
        return word.upper() if word in names.GENERIC_AI_WORDS else word.capitalize()
    name, address = split_identity(credit.to)
    name = " ".join((name or address.partition("@")[0]).split())
    return name if is_tool_name(name, policy) else f"{name} (AI)".lstrip()


def with_disclosure(message: str, credits: list[Credit], policy: Policy) -> str:
    """The message, with a trailer for each tool of `credits` that it does not yet disclose."""
    key = disclosure_trailer(policy)
    disclosed = {_family(value) for value in trailer_values(message, key)}
    trailers = []
    # One tool often leaves a co-author, a footer and a link. The first has its fullest name.
    for credit in sorted(credits, key=lambda it: (it.kind == "link", it.kind == "footer")):
        name = tool_name(credit, policy)
        if _family(name) not in disclosed:
            disclosed.add(_family(name))
            trailers.append(f"{key}: {name}")
    return _with_trailers(message, trailers) if trailers else message


def _family(name: str) -> str:
    """The word that "Claude Code" and "Claude Opus 4.5" share."""
    return next((word for word in words_of(name.lower()) if word in TOOL_WORDS), name.lower())


def _with_trailers(message: str, trailers: list[str]) -> str:
    lines = message.rstrip().split("\n")
    if not re.fullmatch(TRAILERS, _last_paragraph(message) + "\n"):
        lines.append("")
    # A sign-off covers the lines above it, so it stays last.
    end = len(lines)
    while kind_of_trailer(lines[end - 1].partition(":")[0]) == "signer":
        end -= 1
    return "\n".join([*lines[:end], *trailers, *lines[end:]]) + "\n"
