"""Finding the secrets in a text: keywords and long strings call for finders, and the judge."""

from __future__ import annotations

from functools import lru_cache, partial

from commit_guard.checks.secrets.finders import (
    assignments,
    kubernetes,
    plugins,
    positional,
    private_keys,
    seed_phrases,
    slots,
    tables,
    tokens,
    urls,
    web_tokens,
    wrapping,
)
from commit_guard.checks.secrets.long_strings import (
    long_strings,
    may_be_base64,
    padded_end,
)
from commit_guard.checks.secrets.prefilter import KeywordGroups
from commit_guard.checks.secrets.providers import RULES
from commit_guard.checks.secrets.reporting import comments
from commit_guard.checks.secrets.text import Candidate, Secret, Text, from_base64, holds_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator

    from commit_guard.checks.secrets.team_rules import TeamRule
    from commit_guard.core.policy import Policy

    # Given the places, in order, where one of its keywords starts.
    Finder = Callable[[Text, list[int]], Iterable[Secret]]

# Keywords are grouped by the number of their finder. These two groups have none.
_ESCAPES, _COMMENTS = -1, -2

# These may stand any distance from the value that they announce. In an edited file, all other
# keywords are looked for only near the added lines: see screen.py.
FAR_KEYWORDS = (
    *private_keys.KEYWORDS,
    *private_keys.OTHER_FORMS,
    *web_tokens.KEY_KEYWORDS,
    *slots.NOTEBOOK_KEYWORDS,
    *positional.COOKIE_MAP.keywords,
    *tables.MARKDOWN_KEYWORDS,
    *tables.INSERT_KEYWORDS,
    *kubernetes.MANIFEST_KEYWORDS,
    *kubernetes.COMMAND_KEYWORDS,
)

# Where findings overlap, the rule that says the most wins. Any other rule comes before these.
GUESSING_RULES = ("generic-password", "generic-secret", "generic-key", "high-entropy-string")
_VAGUE_RULES = (
    "jwt",
    urls.URL_RULE,
    urls.HEADER_RULE,
    wrapping.TOO_DEEP,
    *GUESSING_RULES,
)


class Scan:
    """`comment_places` are where an allow comment may stand."""

    __slots__ = ("text", "secrets", "comment_places")

    def __init__(self, text: Text, secrets: list[Secret], comment_places: list[int]) -> None:
        self.text = text
        self.secrets = secrets
        self.comment_places = comment_places


class Engine:
    def __init__(self, team_rules: Iterable[TeamRule] = (), disabled: Iterable[str] = ()) -> None:
        self._disabled = set(disabled)
        finders: list[tuple[tuple[str, ...], Finder]] = [
            *((rule.keywords, rule.find) for rule in team_rules),
            (private_keys.KEYWORDS, private_keys.find),
            *(((m,), partial(private_keys.find_other, m)) for m in private_keys.OTHER_FORMS),
            *((rule.keywords, partial(tokens.find_provider_tokens, rule)) for rule in RULES),
            *((rule.keywords, partial(plugins.find, n)) for n, rule in plugins.PLUGINS.items()),
            (web_tokens.TOKEN_KEYWORDS, web_tokens.find_tokens),
            (web_tokens.KEY_KEYWORDS, web_tokens.find_keys),
            (urls.URL_KEYWORDS, urls.find_in_urls),
            (urls.HEADER_KEYWORDS, urls.find_in_headers),
            (seed_phrases.KEYWORDS, seed_phrases.find),
            *((position.keywords, position.find) for position in positional.POSITIONS),
            (tuple(positional.CALLS), positional.find_in_calls),
            (positional.LOGIN_KEYWORDS, positional.find_in_logins),
            (assignments.KEYWORDS, assignments.find),
            *((slot.keywords, slot.find) for slot in slots.SLOTS),
            (slots.NOTEBOOK_KEYWORDS, slots.find_in_notebook),
            (tables.MARKDOWN_KEYWORDS, tables.find_in_markdown),
            (tables.INSERT_KEYWORDS, tables.find_in_inserts),
            (kubernetes.MANIFEST_KEYWORDS, kubernetes.find_in_manifests),
            (kubernetes.COMMAND_KEYWORDS, kubernetes.find_in_commands),
        ]
        self._finders = [finder for _, finder in finders]
        self._always = [number for number, (keywords, _) in enumerate(finders) if not keywords]
        groups = dict(enumerate(keywords for keywords, _ in finders))
        groups |= {_ESCAPES: wrapping.KEYWORDS, _COMMENTS: comments.KEYWORDS}
        self._keywords = KeywordGroups(groups)

    def scan(self, text: Text) -> Scan:
        places = self._places(text)
        # A rule is dropped last, so that a vaguer one does not report the same value in its place.
        secrets = [s for s in self._secrets(text, places, 0) if s.rule not in self._disabled]
        return Scan(text, secrets, places.get(_COMMENTS, []))

    def secrets(self, text: Text, depth: int = 0) -> list[Secret]:
        """In order of place, none inside another, and under disabled rules too."""
        return self._secrets(text, self._places(text), depth)

    def may_find(
        self, text: Text, windows: list[tuple[int, int]], is_added: Callable[[int, int], bool]
    ) -> bool:
        """Whether these windows have an allow comment, or call for a secret in added text."""
        places, strings = self._places(text, windows), long_strings(text, windows)
        # A window may show only a part of a block of base64.
        is_in_block = any(is_added(*span) and text.data.count(b"\n", *span) for span in strings)
        if is_in_block or _COMMENTS in places:
            return True
        found = self._unjudged(text, places, strings, 0)
        return any(is_added(each.start, each.end) and _is_accepted(text, each) for each in found)

    def candidates(self, text: Text) -> list[Candidate]:
        """All that the judge would be asked about in this layer of text, for its training."""
        found = self._by_name(text, self._places(text), long_strings(text))
        return [candidate for candidate in found if isinstance(candidate, Candidate)]

    def _secrets(self, text: Text, places: dict[int, list[int]], depth: int) -> list[Secret]:
        found = self._unjudged(text, places, long_strings(text), depth)
        return _without_overlaps(text, found) if found else found

    def _unjudged(
        self, text: Text, places: dict[int, list[int]], strings: list[tuple[int, int]], depth: int
    ) -> list[Secret]:
        found = self._by_name(text, places, strings)
        for start, end in strings:
            if end - start in tokens.RUN_LENGTHS:
                found += tokens.find_around_run(text, start, end)
            if may_be_base64(text.data[start:end]):
                found += self._in_base64(text, start, end, depth)
        if _ESCAPES in places:
            found += self._behind_escapes(text, places[_ESCAPES], depth)
        return found

    def _by_name(
        self, text: Text, places: dict[int, list[int]], strings: list[tuple[int, int]]
    ) -> list[Secret]:
        """What a keyword, a name or the file's name announces."""
        found = list(assignments.find_in_own_file(text))
        for number in sorted(places):
            if number >= 0:
                found += self._finders[number](text, places[number])
        if text.suffix in tables.SEPARATED_SUFFIXES:
            found += tables.find_in_separated(text)
        if "cookie" in text.name and text.suffix == "json":
            found += positional.COOKIE_MAP.find(text, [0])
        if strings:
            from commit_guard.checks.secrets.finders import weak_names

            found += weak_names.find(text, strings)
        return found

    def _places(
        self, text: Text, windows: list[tuple[int, int]] | None = None
    ) -> dict[int, list[int]]:
        places = self._keywords.places(text.lower, windows)
        for number in self._always:
            places[number] = []
        return places

    def _in_base64(self, text: Text, start: int, end: int, depth: int) -> Iterator[Secret]:
        string = text.data[start:end]
        end = padded_end(text, end)
        if holds_text(string):
            plain = from_base64(string).replace(b"\0", b"")
            for secret in self._unwrapped(plain, text.path, depth):
                secret.start, secret.end, secret.is_wrapped = start, end, True
                yield secret
        elif private_keys.is_der_key(string):
            value = b"".join(string.split())
            yield Secret(private_keys.RULE, start, end, value, advice=private_keys.ADVICE)
        else:
            from commit_guard.checks.secrets.finders import random_strings

            if random_strings.is_secret_without_name(text, start, start + len(string)):
                yield Secret(random_strings.RULE, start, end, text.data[start:end])

    def _behind_escapes(self, text: Text, places: list[int], depth: int) -> Iterator[Secret]:
        for start, end in wrapping.escaped_spans(text, places):
            escaped = text.data[start:end]
            if len(escaped) < 24 or (plain := wrapping.unescape(escaped)) == escaped:
                continue
            found = self._unwrapped(plain, text.path, depth)
            edges = [edge for secret in found for edge in (secret.start, secret.end)]
            origins = wrapping.places_before_unescaping(escaped, edges) if found else {}
            for secret in found:
                secret.start = start + origins[secret.start]
                secret.end = start + origins[secret.end]
                yield secret

    def _unwrapped(self, plain: bytes, path: str, depth: int) -> list[Secret]:
        """Cursors and other opaque values are full of random strings, so those do not count."""
        if depth >= wrapping.MOST_LAYERS:
            return [Secret(wrapping.TOO_DEEP, 0, len(plain), plain)]
        found = self.secrets(Text(plain, path), depth + 1)
        return [_settled(secret) for secret in found if secret.rule not in GUESSING_RULES[-2:]]


@lru_cache(maxsize=8)
def engine_for(policy: Policy | None) -> Engine:
    if policy is None:
        return Engine()
    rules = list(policy.known_values)  # first, so that they win an overlap
    if policy.secrets["rules"]:
        from commit_guard.checks.secrets.team_rules import TeamRule

        rules += [TeamRule(entry, policy) for entry in policy.secrets["rules"]]
    if not rules and not policy.secrets["disable"]:
        return engine_for(None)
    return Engine(rules, policy.secrets["disable"])


def _without_overlaps(text: Text, found: list[Secret]) -> list[Secret]:
    """The secrets, and the candidates that the judge accepts where nothing surer was found."""
    taken = bytearray(len(text.data))
    kept: dict[tuple[int, int], dict[bytes, Secret]] = {}
    for secret in sorted(found, key=_vagueness):
        span = start, end = secret.start, secret.end
        if taken.find(1, start, end) < 0:
            if _is_accepted(text, secret):
                taken[start:end] = b"\1" * (end - start)
                kept[span] = {secret.value: secret}
        elif secret.is_wrapped and span in kept:  # several secrets in one piece of base64
            kept[span].setdefault(secret.value, secret)
    return [secret for span in sorted(kept) for secret in kept[span].values()]


def _is_accepted(text: Text, secret: Secret) -> bool:
    if not isinstance(secret, Candidate):
        return True
    from commit_guard.checks.secrets.judging.judge import Verdict

    return Verdict(text, secret).is_credential()


def _settled(secret: Secret) -> Secret:
    """A plain Secret, so that a candidate is not judged again in the text that wrapped it."""
    return Secret(secret.rule, secret.start, secret.end, secret.value, secret.prefix, secret.advice)


def _vagueness(secret: Secret) -> float:
    if secret.gives_way:
        return -0.5  # after every exact rule, and before the vague ones
    return _VAGUE_RULES.index(secret.rule) if secret.rule in _VAGUE_RULES else -1
