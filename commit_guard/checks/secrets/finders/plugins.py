"""detect-secrets' plugins, for the providers that our own table leaves to them.

Importing them takes longer than checking a commit, and some are slow on long lines. So a plugin
runs only where its token's shape was seen, and only on the few bytes around it.
"""

from __future__ import annotations

from functools import cache

from commit_guard.checks.secrets.providers import Rule
from commit_guard.checks.secrets.text import Secret, Text, compiled

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from detect_secrets.plugins.base import RegexBasedDetector

# How base64 starts when it holds a number, such as the id that a Discord token starts with.
_BASE64_DIGITS = ("mt", "mj", "mz", "nd", "nt", "nj", "nz", "od", "ot")
_DISCORD_STARTS = (
    *(opener + start for opener in "\n\"'=" for start in _BASE64_DIGITS),
    *(" " + start for start in _BASE64_DIGITS[:-1]),
    *(" ot" + third for third in "aeimquycgk"),  # but not "other"
)
# By the plugin's module and class. Each pattern is the shape that makes the plugin worth asking.
PLUGINS = {
    "artifactory.ArtifactoryDetector": Rule(
        "artifactory-token",
        "Artifactory",
        ("akcp", "artifactory"),
        r"\b(?:AKC[A-Za-z0-9]{60,80}+|AP[0-9A-F][A-Za-z0-9]{22,40}+)",
        "Revoke it in your JFrog user profile.",
    ),
    "cloudant.CloudantDetector": Rule(
        "cloudant-credentials",
        "Cloudant",
        ("cloudant",),
        r"\b(?:[0-9a-f]{64}|[a-z]{24})\b",
        "Replace the service credentials in IBM Cloud.",
    ),
    "discord.DiscordBotTokenDetector": Rule(
        "discord-bot-token",
        "Discord",
        ("discord", *_DISCORD_STARTS),
        r"\b[MNO][\w-]{23,25}\.[\w-]{6}\.[\w-]{27,40}+",
        "Reset it in Discord's developer portal, under Bot.",
    ),
    "ibm_cloud_iam.IbmCloudIamDetector": Rule(
        "ibm-cloud-iam-key",
        "IBM Cloud",
        ("ibm_", "ibm-", "ibmcloud"),
        r"(?<![\w-])[\w-]{44}(?![\w-])",
        "Delete it in IBM Cloud, under API keys.",
    ),
    "ibm_cos_hmac.IbmCosHmacDetector": Rule(
        "ibm-cos-hmac-key",
        "IBM Cloud Object Storage",
        ("cos_hmac", "cos-hmac", "cos_secret", "cos-secret"),
        r"\b[0-9a-f]{48}\b",
        "Replace the service credentials in IBM Cloud.",
    ),
    "mailchimp.MailchimpDetector": Rule(
        "mailchimp-api-key",
        "Mailchimp",
        tuple(f"-us{digit}" for digit in range(1, 10)),
        r"\b[0-9a-z]{32}-us[0-9]{1,2}\b",
        "Revoke it in Mailchimp, under Extras, API keys.",
    ),
    "softlayer.SoftlayerDetector": Rule(
        "softlayer-api-key",
        "SoftLayer",
        ("softlayer", "sl_api"),
        r"\b[a-z0-9]{64}\b",
        "Delete it in IBM Cloud, under classic infrastructure API keys.",
    ),
    "telegram_token.TelegramBotTokenDetector": Rule(
        "telegram-bot-token",
        "Telegram",
        tuple(f"{digit}:aa" for digit in range(10)),
        r"(?<!\d)\d{8,10}:AA[\w-]{33}(?![\w-])",
        "Revoke it with BotFather's /revoke.",
    ),
}
# Its tokens have no prefix, so it is also asked wherever a run of such a length follows two dots.
DISCORD = "discord.DiscordBotTokenDetector"
DISCORD_RUN_LENGTH = 38

_CONTEXT = 80


def find(name: str, text: Text, places: list[int]) -> Iterator[Secret]:
    rule = PLUGINS[name]
    if name == DISCORD:  # its keywords are common, so first look for a token's middle part
        middle = compiled(rb"\.[\w-]{6}\.[\w-]{27}").search
        places = [place for place in places if middle(text.data, place - 8, place + 200)]
    for window in text.windows(places):
        for match in compiled(rule.pattern.encode()).finditer(text.data, *window):
            from commit_guard.checks.secrets.judging.filler import is_filler

            start, end = match.span()
            line = text.before(start, _CONTEXT) + match[0] + text.after(end, _CONTEXT)
            if is_filler(match[0]):
                text.drop(start, "filler-after-prefix")
            elif _confirms(name, line, match[0]):
                yield Secret(rule.id, start, end, match[0], advice=rule.advice())


def _confirms(name: str, line: bytes, value: bytes) -> bool:
    # Runs of spaces make some plugins' patterns backtrack, and some know only double quotes.
    tidy = b" ".join(line.split()).replace(b"'", b'"').decode("latin-1")
    found = (secret.strip(' "=:') for secret in _plugin(name).analyze_string(tidy))
    return any(secret in value.decode() for secret in found)


@cache
def _plugin(name: str) -> RegexBasedDetector:
    from importlib import import_module

    module, _, detector = name.partition(".")
    plugins = import_module(f"detect_secrets.plugins.{module}")
    plugin: RegexBasedDetector = getattr(plugins, detector)()
    return plugin
