"""Long strings whose name would promise nothing about a shorter value, as in WEATHER_API."""

from collections.abc import Iterator

from commit_guard.checks.secrets.long_strings import padded_end
from commit_guard.checks.secrets.text import INDIRECT, SECRET, Candidate, Text, compiled

_LONGEST = 256

# As a name's last word, these promise a credential only if a long random string follows.
_WEAK_ENDS = frozenset(b"access api bearer cookie crumb licence license login pat private".split())
# A wallet's key is given to these.
_WALLET = (
    rb"(?i:wallet|signer|keytoaccount|from_?(?:private|secret)?_?key|broadcast|sign_?transaction"
    rb"|\baccounts)"
    rb"""["']?\s?(?:\((?:[\w.]+\(|\w+, )?|[:=] ?\[)\s*["'`]\Z"""
)
_WALLET_KEY = rb"(?:0x)?[0-9a-fA-F]{64}|[1-9A-HJ-NP-Za-km-z]{87,88}"
# Services whose keys are plain hexadecimal digits or UUIDs, and are often named after them alone.
_SERVICES = frozenset(
    b"""
    abuseipdb accuweather ai21 airbrake algolia alphavantage asana assemblyai blazemeter
    browserstack chartmogul clarifai cloudflare cloudsmith codecov coinmarketcap cohere coveralls
    datadog deepgram deepl elevenlabs etherscan fastly finnhub giphy heroku hubspot infura ipinfo
    ipstack lastfm launchdarkly loggly mailjet mistral omdb onesignal openweather openweathermap
    opsgenie owm pagerduty pexels postmark pushover runscope saucelabs scaleway serper shodan snyk
    sourcegraph sparkpost statuspage tmdb twilio virustotal wakatime wandb
    """.split()
)
_NAME_ENDS = (*_WEAK_ENDS, *_SERVICES)
_GAP = b" \t\r\n\"'`:=>|?"
_JOINED_WORDS = (b"secret", b"token", b"key", b"private", b"access")
_NAME_INSIDE = rb"([A-Za-z][\w-]{0,40}(?i:%s))[-_]([\w-]{20,}+=*)" % b"|".join(_JOINED_WORDS)


def find(text: Text, strings: list[tuple[int, int]]) -> Iterator[Candidate]:
    data, lower = text.data, text.lower
    for start, end in strings:
        if end - start > _LONGEST:
            continue
        # Nearly all strings are paths and digests, which these quick tests turn away.
        before = lower[max(0, start - 24) : start].rstrip(_GAP)
        if before.endswith(_NAME_ENDS) and (
            found := _after_name(text, start, padded_end(text, end))
        ):
            yield found
        elif b"/" not in (string := data[start:end]) and not string.isalnum():
            yield from _joined_to_name(text, start, padded_end(text, end))
        elif end - start >= 64 and before.endswith((b"(", b"[", b",")):
            is_key = compiled(_WALLET_KEY).fullmatch(string)
            if is_key and compiled(_WALLET).search(data[max(0, start - 80) : start]):
                yield Candidate(start, string, SECRET, INDIRECT, b"wallet")


def _after_name(text: Text, start: int, end: int) -> Candidate | None:
    from commit_guard.checks.secrets.judging.names import NAME_BYTES

    lead = text.before(start, 60)
    before = lead.rstrip(_GAP)
    name = before[len(before.rstrip(NAME_BYTES)) :]
    is_image_tag = before.endswith(b"/" + name) and lead.endswith(b":")
    may_be_file = name in _WEAK_ENDS or (name.endswith(b"LICENSE") and b"_" not in name)
    gap = lead[len(before) :]
    is_entry = may_be_file and (b":" in gap or b"=>" in gap)  # as in a table of files' digests
    if before == lead or is_image_tag or is_entry or not _is_weak_name(name):
        return None
    return Candidate(start, text.data[start:end], SECRET, INDIRECT, name)


def _joined_to_name(text: Text, start: int, end: int) -> Iterator[Candidate]:
    if not any(word in text.lower[start : end - 20] for word in _JOINED_WORDS):
        return
    if text.before(start, 8).rstrip(b" \"'").endswith((b":", b"=", b"=>")):
        return  # it is the value of another name, which decides
    from commit_guard.checks.secrets.judging.names import kind_of

    match = compiled(_NAME_INSIDE).fullmatch(text.data, start, end)
    is_file_name = text.data[end : end + 1] == b"."
    if match and not is_file_name and (_is_weak_name(match[1]) or kind_of(match[1])):
        yield Candidate(match.start(2), match[2], SECRET, INDIRECT, match[1])


def _is_weak_name(name: bytes) -> bool:
    from commit_guard.checks.secrets.judging.randomness import words

    last = b"".join(words(name)[-1:])
    is_api = last.endswith(b"api") and last != b"openapi"
    return is_api or last in _WEAK_ENDS or name.lower() in _SERVICES
