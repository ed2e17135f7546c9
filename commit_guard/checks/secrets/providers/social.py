"""Social networks and games."""

from commit_guard.checks.secrets.providers.rule import UUID, Rule, at_start

RULES = (
    Rule(
        "lichess-token",
        "Lichess",
        (*at_start("lip_"), *at_start("lio_")),
        r"li[po]_[A-Za-z0-9]{20,60}",
        "Delete it in Lichess' preferences, under API access tokens.",
        anchored=True,
    ),
    Rule(
        "linkedin-client-secret",
        "LinkedIn",
        ("wpl_ap1.",),
        r"WPL_AP1\.[A-Za-z0-9]{16}\.[A-Za-z0-9+/]{6}={0,2}",
        "Generate a new one in the LinkedIn app's Auth settings.",
    ),
    Rule(
        "meta-app-token",
        "Meta",
        tuple(f"{digit}|" for digit in range(10)),
        r"(?<!\|)\d{15,16}\|[\w-]{27}(?![|_-])",
        "Reset the app's secret in Meta's App Dashboard.",
    ),
    Rule(
        "meta-token",
        "Meta",
        (*at_start("eaa", after_comma=False), *at_start("igaa", after_comma=False), "igqv"),
        r"(?<![+/_-])(?:EAA(?!AA)[A-Za-z0-9]{90,800}|IG(?:AA|QV)[\w-]{100,800})(?![+/=])",
        "Remove the app in Facebook's or Instagram's settings.",
        anchored=True,
    ),
    Rule(
        "pinterest-token",
        "Pinterest",
        ("pina_",),
        r"pina_[\w-]{40,200}",
        "Revoke the app's access in Pinterest's settings.",
    ),
    Rule(
        "riot-key",
        "Riot Games",
        ("rgapi-",),
        r"RGAPI-" + UUID,
        "Regenerate it in the Riot Developer Portal.",
    ),
    Rule(
        "thunderstore-token",
        "Thunderstore",
        ("tss_",),
        r"(?<![_-])tss_[A-Za-z0-9]{30,80}",
        "Delete the team's service account in Thunderstore.",
    ),
    Rule(
        "twitch-stream-key",
        "Twitch",
        tuple([f"live_{digit}" for digit in "123456789"]),
        r"(?<![_-])live_\d{6,12}_[A-Za-z0-9]{30,36}",
        "Reset the stream key in Twitch's Creator Dashboard.",
        anchored=True,
    ),
    Rule(
        "x-bearer-token",
        "X",
        at_start("aaaaaaaaaaaaaaaaaaaaa"),
        r"A{21}[A-Za-z0-9%]{30,60}%3D[A-Za-z0-9]{40,60}",
        "Regenerate it in X's developer portal, under Keys and tokens.",
    ),
)
