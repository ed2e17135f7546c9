"""Every rule that can report a secret, with what it finds."""

from commit_guard.checks.secrets.archives import NOT_READ
from commit_guard.checks.secrets.finders.plugins import PLUGINS
from commit_guard.checks.secrets.finders.wrapping import MOST_LAYERS, TOO_DEEP
from commit_guard.checks.secrets.providers import RULES
from commit_guard.core.policy import Policy

GENERAL_RULES = {
    "known-secret": "A credential from your own settings files or environment",
    "private-key": "A private key in PEM, PuTTY or base64 form",
    "key-store": "A binary key store, such as .p12, .pfx or .jks",
    "json-web-key": "The private part of a JSON Web Key",
    "jwt": "A signed JSON Web Token",
    "url-credentials": "A password or token in a URL",
    "authorization-header": "A Basic or Bearer credential",
    "generic-password": "A literal value where a password belongs",
    "generic-secret": "A random value named as a secret, token or API key",
    "generic-key": "A long random value named as some other key",
    "high-entropy-string": "A random string of 32 to 128 characters that nothing explains",
    TOO_DEEP: f"Text under more than {MOST_LAYERS} layers of encoding, which is not read",
    NOT_READ: "An archive that is damaged, encrypted or past a limit (a warning)",
    "lfs-not-read": "A file in Git LFS whose content this clone does not have (a warning)",
}


def catalogue(policy: Policy) -> dict[str, str]:
    """What each rule finds, by id: the general rules, the providers', then the team's own."""
    providers = sorted((*RULES, *PLUGINS.values()), key=lambda rule: rule.id)
    return (
        GENERAL_RULES
        | {rule.id: rule.provider for rule in providers}
        | {rule["id"]: "From the policy" for rule in policy.secrets["rules"]}
    )


def misspelt_rule(policy: Policy) -> str | None:
    """What is wrong, if the policy switches off a rule that does not exist."""
    known = catalogue(policy)
    for unknown in policy.secrets["disable"]:
        if unknown not in known:
            from commit_guard.core.spelling import suggestion

            hint = suggestion(unknown, known, "The nearest is")
            return f"'secrets.disable' names no rule '{unknown}'.{hint}"
    return None
