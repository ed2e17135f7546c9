"""Finding the lines of a message that give credit: trailers, footers and session links."""

import re
from collections.abc import Iterator

from commit_guard.checks.attribution import names
from commit_guard.checks.attribution.identity import (
    is_ai,
    is_in_domains,
    is_namesake,
    names_any_product,
    words_of,
)

# Trailer keys, with only their letters kept.
TRAILERS = {
    "coauthoredby": "co_author",
    "coauthored": "co_author",
    "coauthor": "co_author",
    "coauthors": "co_author",
    "codevelopedby": "co_author",
    "cowrittenby": "co_author",
    "cocreatedby": "co_author",
    "authoredby": "co_author",
    "pairedwith": "co_author",
    "signedoffby": "signer",
    "assistedby": "assisted_by",
    "aiassistedby": "assisted_by",
}
LINK_KEYS = {"agentlogsurl", "replitcommitauthor"}
LINK_WORDS = {"session", "thread", "task", "conversation", "run", "chat"}
FOOTER_VERBS = (
    "generated",
    "made",
    "created",
    "written",
    "built",
    "authored",
    "coded",
    "ultraworked",
)
FOOTER = (
    r"(?:(?:this )?(?:commit|pr|pull request|change|code|patch)(?: message)? (?:was )?)?"
    rf"(?:auto-?|automatically |co-?)?({'|'.join(FOOTER_VERBS)})(?: automatically)?"
    r"[ -](with|by|using|via)\b:?\s*(?:(?:the )?(?:help|assistance) (?:of|from) )?(.*)"
)
# As in "Made with ❤️ by Claude".
AFFECTION = r"(?i)(?:[^\w\s]+|love|:\w+:) ?(?:by|using|with|and|&) "
END_OF_TOOL = r"[(<,;|]|\.(?: |$)| - |https?:| (?:and|via|using|with|for|on|in|at) "
MARKDOWN_LINK = r"\[(?P<label>[^][]*)\]\((?P<url>https?://[^\s)]*)\)"
LONE_MARKDOWN_LINK = rf"[\s*_-]*(?:[\w ]{{1,40}}: )?{MARKDOWN_LINK}[\s*_]*"
HTML_LINK = r'\s*(?:<\w+>)*<a href="(?P<url>[^"]*)"'
UNNAMED_TOOLS = ("ai", "ai assistance", "ai help", "an llm")
LONGEST_LINE = 600


class Credit:
    """A line that credits `to`. `kind` is the policy's switch for it.

    A folded trailer runs on to `end_line`.
    """

    __slots__ = ("kind", "to", "is_ai", "others", "line", "end_line", "text")

    def __init__(self, kind: str, to: str, is_ai: bool) -> None:
        self.kind = kind
        self.to = to
        self.is_ai = is_ai
        self.others: list[str] = []  # who else the line names
        self.line = self.end_line = 0
        self.text = ""


def credits_in(message: str) -> Iterator[Credit]:
    lines = message.split("\n")
    end_line = 0
    for number, line in enumerate(lines, 1):
        if number <= end_line or not _may_give_credit(line):
            continue
        end_line = number
        if number < len(lines) and lines[number].startswith((" ", "\t", "<")):
            folded = _continuation(line, lines[number : number + 3])
            end_line += len(folded)
            line = " ".join([line.rstrip(), *folded])
        # Agents often type \n inside double quotes, where it stays two characters.
        for text in line.replace("\\n", "\r").split("\r"):
            if credit := _lone_link(text) or _credit(text[-LONGEST_LINE:].strip()):
                credit.line, credit.end_line, credit.text = number, end_line, text
                yield credit


def _may_give_credit(text: str) -> bool:
    """A quick test that spares most lines of prose the full reading."""
    return ":" in text or ">" in text or _has_footer_verb(text)


def _has_footer_verb(text: str) -> bool:
    lower = text.lower()
    return any(verb in lower for verb in FOOTER_VERBS)


def _continuation(line: str, following: list[str]) -> list[str]:
    """The rest of a trailer: git joins indented lines to it, and a forge may wrap its address."""
    if not kind_of_trailer(line.partition(":")[0]):
        return []
    rest: list[str] = []
    for each in following:
        text = each.strip()
        is_address = text.startswith("<") and "@" in text
        goes_on = is_address or _indent(each) > _indent(line)
        is_complete = ">" in "".join([line.partition(":")[2], *rest])
        if is_complete or not (text and goes_on) or kind_of_trailer(text.partition(":")[0]):
            break
        rest.append(text)
    return rest


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def kind_of_trailer(key: str) -> str | None:
    return TRAILERS.get(_letters(key))


def _letters(key: str) -> str:
    return "".join(filter(str.isalnum, key[:60].lower()))


def _credit(text: str) -> Credit | None:
    after_robot = text.replace(":robot:", "🤖").partition("🤖")[2].strip()
    if after_robot.lower().startswith("generated with") and (footer := _footer(after_robot)):
        footer.is_ai = True  # whichever tool it is
        return footer
    # Skip bullets, emoji and emphasis, but not the marks of a comment or a quotation.
    start = next((at for at, char in enumerate(text) if char.isalnum() or char in "#\"'`"), 0)
    text = text[start:].removeprefix("robot: ")
    lower = text.lower()
    key, colon, value = text.partition(":")
    letters = _letters(key) if key[:1].isalpha() else ""
    if colon and letters in TRAILERS:
        return _trailer(TRAILERS[letters], value.strip(" \t*_"))
    if lower.endswith(">") and (at := lower.rfind("co-authored-by")) >= 0:
        who = text[at + len("co-authored-by") :].lstrip(": ")
        return Credit("co_author", who, is_ai(who))
    if _has_footer_verb(text) and (footer := _footer(text)):
        return footer
    if lower.startswith("via [") and (link := re.fullmatch(MARKDOWN_LINK, text[len("via ") :])):
        return Credit("footer", link["label"], _is_home_page(link["url"]))
    if colon and _is_link(key.lower(), letters, value.strip().lower()):
        return Credit("link", value.strip(), True)
    return None


def _trailer(kind: str, who: str) -> Credit:
    if "](" in who:
        who = re.sub(r"\[([^][]*)\]\(mailto:[^)]*\)", r"\1", who)
        if link := re.fullmatch(MARKDOWN_LINK, who):
            label, url = link.groups()
            return Credit(kind, label, _is_home_page(url) or is_ai(f"{label} <{url}>"))
    # One line may name several.
    everyone = [each.strip(" ,") for each in who.replace(">", ">\n").split("\n")]
    who = next(filter(is_ai, everyone), who.strip(" ,"))
    credit = Credit(kind, who, is_ai(who) or (kind == "assisted_by" and _is_tool(who)))
    credit.others = [each for each in everyone if each.endswith(">") and each != who]
    return credit


def _is_tool(text: str) -> bool:
    words = words_of(text.lower())
    return names_any_product(words) or (is_namesake(words[:1]) and ":" in text)


def _footer(text: str) -> Credit | None:
    if not (match := re.match(FOOTER, text, re.IGNORECASE)):
        return None
    verb, preposition, rest = match.groups()
    if affection := re.match(AFFECTION, rest):
        rest = rest[affection.end() :]
    tool, *more = re.split(END_OF_TOOL, rest, maxsplit=1)
    if text[0].islower() and more and " " in more[0].strip():
        return None  # a sentence that was wrapped just before the verb
    words = words_of(tool.lower())
    could_be_a_person = preposition.lower() == "by" and verb.lower() != "generated"
    if affection and words != ["claude"]:
        could_be_a_person = True
    links = [*re.finditer(MARKDOWN_LINK, rest)] if "](" in rest else []
    is_tool = (
        names_any_product(words)
        or " ".join(words) in UNNAMED_TOOLS
        or (is_namesake(words) and words[0] in names.MAKERS and not could_be_a_person)
        or (rest.endswith(">") and is_ai(rest))
        or any(_is_session(link["url"]) for link in links)
        or any(link.start() == 0 and _is_home_page(link["url"]) for link in links)
    )
    return Credit("footer", tool.strip(" []*_"), is_tool)


def _lone_link(text: str) -> Credit | None:
    """A line that only links to a session, in Markdown or HTML, perhaps after a label."""
    if "](" not in text and "href=" not in text:
        return None
    link = re.fullmatch(LONE_MARKDOWN_LINK, text) or re.match(HTML_LINK, text)
    return Credit("link", link["url"], True) if link and _is_session(link["url"]) else None


def _place(url: str) -> str:
    return url.lower().partition("://")[2].removeprefix("www.").rstrip("/")


def _is_session(url: str) -> bool:
    place = _place(url)
    return place.startswith(names.SESSION_LINKS) and place not in names.HOME_PAGES


def _is_home_page(url: str) -> bool:
    place = _place(url)
    is_root = "/" not in place and is_in_domains(place, names.AI_DOMAINS)
    return is_root or place.startswith(names.HOME_PAGES)


def _is_link(key: str, letters: str, value: str) -> bool:
    key_words = words_of(key)
    if key in ("http", "https"):
        key_words, value = [], f"{key}:{value}"
    if len(key_words) > 4 or len(value.split()) != 1:
        return False
    if _place(value).startswith(names.SESSION_LINKS):
        return True
    # "Claude-Session: ...", but not a subject such as "claude session: fix".
    return letters in LINK_KEYS or (
        " " not in key
        and not LINK_WORDS.isdisjoint(key_words[1:])
        and key_words[0] in names.TOOLS | names.NAMESAKES
        and (len(value) >= 8 and not value.isalpha())
    )
