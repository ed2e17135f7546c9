"""Blockchain nodes, most of which take their key in the URL's path."""

from commit_guard.checks.secrets.providers.rule import Rule

RULES = (
    Rule(
        "alchemy-key",
        "Alchemy",
        ("alchemy.com/", "alchemyapi.io/"),
        r"(?:g\.alchemy\.com|alchemyapi\.io)"
        r"/(?:[a-z]{1,12}/){0,2}v\d(?:_\d{1,2})?/([\w-]{32}|[\w-]{21})(?![_-])",
        "Rotate it in the Alchemy dashboard.",
    ),
    Rule(
        "ankr-key",
        "Ankr",
        ("rpc.ankr.com/",),
        r"rpc\.ankr\.com/(?:[\w-]{1,40}/){1,3}([0-9a-f]{64})",
        "Reset it in the Ankr project's settings.",
    ),
    Rule(
        "infura-key",
        "Infura",
        ("infura.io/",),
        r"infura\.io/(?:ws/)?v3/([0-9a-f]{32})",
        "Delete it in the MetaMask Developer dashboard.",
    ),
    Rule(
        "quicknode-token",
        "QuickNode",
        ("quiknode.pro/",),
        r"quiknode\.pro/([0-9a-f]{40})",
        "Roll it in the QuickNode endpoint's settings, under Security.",
    ),
    Rule(
        "settlemint-token",
        "SettleMint",
        ("sm_pat_", "sm_aat_", "sm_sat_"),
        r"sm_[pas]at_[A-Za-z0-9]{16,64}",
        "Delete it in SettleMint, under Access tokens.",
    ),
)
