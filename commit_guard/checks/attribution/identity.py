"""Telling an AI tool's name and address from a person's, or an ordinary bot's."""

import re
from collections.abc import Iterable
from functools import lru_cache

from commit_guard.checks.attribution import names

SEPARATORS = str.maketrans(dict.fromkeys("-_/\\:+,@[]*`\"'!", " "))
KNOWN_WORDS = names.TOOLS | names.NAMESAKES | names.PRODUCT_WORDS | names.FILLER_WORDS
LONGEST_IDENTITY = 400


def split_identity(identity: str) -> tuple[str, str]:
    """The name and the address, with or without angle brackets."""
    name, bracket, rest = identity[:LONGEST_IDENTITY].partition("<")
    if bracket:
        return name.strip(), rest.partition(">")[0].strip()
    before, _, last = name.strip().rpartition(" ")
    return (before.strip(), last.strip("()")) if "@" in last[1:] else (name.strip(), "")


@lru_cache(maxsize=1024)  # a history has few authors
def is_ai(identity: str) -> bool:
    name, address = split_identity(identity.lower())
    mailbox, _, domain = address.rpartition("@")
    if domain == names.GITHUB_DOMAIN:
        mailbox = mailbox.rpartition("+")[2]  # after the account's number
    elif mailbox.partition("+")[0] in names.IMPERSONAL_MAILBOXES:
        mailbox = mailbox.partition("+")[0]
    return _is_ai_address(mailbox, domain) or _is_ai_name(name, mailbox, domain)


def is_listed(identity: str, patterns: list[str]) -> bool:
    """Whether a pattern matches. Only `*` is special, so that `name[bot]` means what it says."""
    return any(
        re.fullmatch(re.escape(pattern).replace(r"\*", ".*"), text, re.IGNORECASE)
        for pattern in patterns
        for text in (identity.strip(), *split_identity(identity))
    )


def is_in_domains(host: str, domains: Iterable[str]) -> bool:
    """Whether the host is one of these domains, or below one."""
    labels = host.split(".")
    return not {".".join(labels[at:]) for at in range(len(labels))}.isdisjoint(domains)


def _is_ai_address(mailbox: str, domain: str) -> bool:
    if domain == names.GITHUB_DOMAIN:
        return mailbox in names.TOOLS | names.TOOL_ACCOUNTS or _is_ai_app(mailbox)
    if mailbox in names.IMPERSONAL_MAILBOXES and is_in_domains(domain, names.AI_DOMAINS):
        return True
    words, is_vendor = words_of(mailbox), is_in_domains(domain, names.VENDOR_DOMAINS)
    # In `ann.agent@` it is a surname.
    if "agent" in words and "." not in mailbox and (is_vendor or domain.endswith(".ai")):
        return True
    return is_vendor and names_a_tool(words)


def _is_ai_name(name: str, mailbox: str, domain: str) -> bool:
    words = words_of(name)
    is_impersonal = not domain or mailbox in names.IMPERSONAL_MAILBOXES
    if name in names.RARE_GIVEN_NAMES:
        return is_impersonal or names_a_tool(words_of(mailbox))
    is_handle = domain == names.GITHUB_DOMAIN and name == mailbox
    if names_a_tool(words) or (_names_a_model(words) and not is_handle):
        return True
    if _is_ai_app(name) or name.endswith("(aider)"):
        return True
    if _has_model_in_remark(name, mailbox) or _is_named_as_its_maker(name, mailbox, domain):
        return True
    # A bare "Claude" is a person, unless the address is none that a person would have.
    if is_namesake(words) and is_impersonal and words[0] in names.MODEL_FAMILIES:
        return True
    if not words or not is_in_domains(domain, names.MAKERS.get(words[0], ())):
        return False
    is_product = len(words) == 1 or words[-1] in names.PRODUCT_WORDS
    return is_product and (mailbox == words[0] or mailbox in names.SHARED_MAILBOXES)


def _has_model_in_remark(name: str, mailbox: str) -> bool:
    """Whether a model follows the name in brackets, where a person may put an employer."""
    label, _, remark = name.partition("(")
    words = words_of(remark.replace(")", " "))
    if mailbox in names.IMPERSONAL_MAILBOXES:
        return not names.MODEL_FAMILIES.isdisjoint(words)
    return len(label.split()) == 1 and _names_a_model(words)


def _is_named_as_its_maker(name: str, mailbox: str, domain: str) -> bool:
    """Such as `Kilo <kilo@kilo.ai>`: the name, the mailbox and an AI company's domain agree."""
    if name != mailbox or domain not in names.AI_DOMAINS:
        return False
    return domain.partition(".")[0] in (name, f"{name}code")


def words_of(name: str) -> list[str]:
    """The words before any remark in brackets. `qwen2.5` is two words; `4.5` is one."""
    words = []
    for word in name.partition("(")[0].translate(SEPARATORS).split():
        stem = word.rstrip(".0123456789o") if word.startswith("gpt") else word.rstrip(".0123456789")
        if stem != word and stem in names.TOOLS and _is_version(word[len(stem) :]):
            words += [stem, word[len(stem) :]]
        elif _is_version(word):
            words.append(word)
        else:
            words += word.split(".")
    # Emoji and other decoration are no words.
    return [word for word in words if any(map(str.isalnum, word))]


def names_a_tool(words: list[str]) -> bool:
    """Whether these words can only be a product's name."""
    if words[1:] and words[0] in names.GENERIC_AI_WORDS and {*words[1:]} <= names.GENERIC_ROLES:
        return True
    if words[-2:] in names.GENERIC_ENDINGS:
        return True
    if not all(word in KNOWN_WORDS or _is_version(word) for word in words):
        return False
    return not names.TOOLS.isdisjoint(words) or any(
        word in names.NAMESAKES and not names.PRODUCT_WORDS.isdisjoint({*words} - {word})
        for word in words
    )


def names_any_product(words: list[str]) -> bool:
    return names_a_tool(words) or _names_a_model(words)


def is_namesake(words: list[str]) -> bool:
    return len(words) == 1 and words[0] in names.NAMESAKES


def _names_a_model(words: list[str]) -> bool:
    """Whether a model family has a version after it, so that new models need no update."""
    return any(
        word in names.MODEL_FAMILIES and any(map(_is_version, words[at + 1 : at + 4]))
        for at, word in enumerate(words)
    )


def _is_ai_app(login: str) -> bool:
    if not login.endswith("[bot]"):
        return False
    words = words_of(login.removesuffix("[bot]"))
    if not names.CHORES.isdisjoint(words):
        return False
    return login in names.TOOL_ACCOUNTS or "ai" in words or names_a_tool([*words, "bot"])


def _is_version(word: str) -> bool:
    """5, 4.5, 4o, k2, v3.1 or 70b, but not the 92 or 1987 of someone's handle."""
    number = word[1:] if word[0] in "kmorv" else word
    if number[-1:] in ("b", "o") and number[:-1].isdecimal():
        return True
    major, *minors = number.rstrip(".").split(".")
    if not (major.isdecimal() and len(major) <= 2 and all(map(str.isdecimal, minors))):
        return False
    return bool(minors) or int(major) < 20
