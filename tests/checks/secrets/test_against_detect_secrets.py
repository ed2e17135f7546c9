"""Every real-format token that a provider plugin of detect-secrets finds, we find too."""

import pytest
from detect_secrets.core.plugins.util import get_mapping_from_secret_type_to_class
from detector_support import build

from commit_guard.checks.secrets.engine import engine_for
from commit_guard.checks.secrets.text import Text

PLUGINS = {plugin.__name__: plugin for plugin in get_mapping_from_secret_type_to_class().values()}
# These guess, or find what is no credential.
NO_PROVIDER = {"Base64HighEntropyString", "HexHighEntropyString"}
NO_PROVIDER |= {"IPPublicDetector", "KeywordDetector"}
# Each form that a plugin knows, as its provider issues it. Twilio's account SID is public.
FORMS = {
    "ArtifactoryDetector": ["«AKCp{a69}»", "artifactory «AP6{a24}»"],
    "AWSKeyDetector": [
        *(prefix + "«{Z16}»" for prefix in ("AKIA", "ASIA", "ABIA", "ACCA", "A3TQ")),
        "aws_secret_access_key = '«{b40}»'",
    ],
    "AzureStorageKeyDetector": ["AccountKey=«{b86}»=="],
    "BasicAuthDetector": ["https://ops:«{a16}»@corp.net"],
    "CloudantDetector": [
        "cloudant_password = '«{h64}»'",
        "cloudant_key = '«{w24}»'",
        "https://app:«{h64}»@app.cloudant.com",
        "https://app:«{w24}»@app.cloudant.com",
    ],
    "DiscordBotTokenDetector": ["«MT{a22}.{u6}.{u27}»", "«MT{a24}.{u6}.{u38}»"],
    "GitHubTokenDetector": [f"gh{kind}_«{{a36}}»" for kind in "pousr"],
    "GitLabTokenDetector": [
        *(f"gl{kind}-«{{u20}}»" for kind in ("pat", "dt", "ft", "soat", "rt", "cbt")),
        *("GR1348941«{u20}»", "glcbt-6a_«{u20}»", "glimt-«{u25}»", "glptt-«{h40}»"),
        *("glagent-«{u50}»", "gloas-«{h64}»"),
    ],
    "IbmCloudIamDetector": ["ibm_cloud_iam_key = '«{u44}»'", "iam_api_key: «{u44}»"],
    "IbmCosHmacDetector": ["cos_secret_access_key: «{h48}»", "secret_access_key = '«{h48}»'"],
    "JwtTokenDetector": ["«{jwt}»"],
    "MailchimpDetector": ["«{h32}»-us7", "«{h32}»-us21"],
    "NpmDetector": ["//npm.corp.net/:_authToken=«{uuid}»", "//a.net/:_authToken=npm_«{a36}»"],
    "OpenAIDetector": ["sk-«{a20}»T3BlbkFJ{a20}", "sk-proj-«{a74}»T3BlbkFJ{a74}"],
    "PrivateKeyDetector": [
        f"-----BEGIN {kind}-----⏎«{{pem_body}}»⏎-----END {kind}-----"
        for kind in (
            *(f"{name}PRIVATE KEY" for name in ("", "DSA ", "EC ", "OPENSSH ", "RSA ")),
            *("PGP PRIVATE KEY BLOCK", "SSH2 ENCRYPTED PRIVATE KEY"),
        )
    ],
    "PypiTokenDetector": ["pypi-AgEIcHlwaS5vcmc«{u150}»", "pypi-AgENdGVzdC5weXBpLm9yZw«{u150}»"],
    "SendGridDetector": ["SG.{u22}.«{u43}»"],
    "SlackDetector": [
        *(f"xox{kind}-{{d12}}-{{d13}}-«{{a24}}»" for kind in "abr"),
        *(f"xox{kind}-{{d12}}-{{d12}}-{{d13}}-«{{h32}}»" for kind in "pos"),
        "https://hooks.slack.com/services/T{U10}/B{U10}/«{a24}»",
    ],
    "SoftlayerDetector": ["sl_api_key = '«{h64}»'", "https://api.softlayer.com/soap/v3/«{h64}»"],
    "SquareOAuthDetector": ["sq0csp-«{u43}»"],
    "StripeDetector": ["sk_live_«{a24}»", "rk_live_«{a99}»"],
    "TelegramBotTokenDetector": ["{d10}:AA«{u33}»", "{d8}:AA«{u33}»"],
    "TwilioKeyDetector": ["SK«{h32}»"],
}
SURROUNDINGS = ("%s", 'x = "%s"', "Then paste %s into the form.")


def test_every_provider_plugin_is_compared():
    assert set(FORMS) == set(PLUGINS) - NO_PROVIDER


@pytest.mark.parametrize("name", FORMS)
def test_what_a_plugin_finds_we_find(name):
    plugin, missed = PLUGINS[name](), []
    for form in FORMS[name]:
        drawn = [build(around % form, seed) for around in SURROUNDINGS for seed in range(10)]
        theirs = [(text, token) for text, token in drawn if list(plugin.analyze_string(text))]
        assert theirs, form
        for text, token in theirs:
            ours = engine_for(None).secrets(Text(text.encode(), "notes.txt"))
            if not any(secret.start <= text.index(token) < secret.end for secret in ours):
                missed.append(text)
    assert missed == []
