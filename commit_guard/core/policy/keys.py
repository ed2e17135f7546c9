"""Every key of the policy. Its kind gives its default, its merging, and which way is looser."""

from __future__ import annotations

from commit_guard.core.policy.kinds import (
    Choice,
    EveryList,
    Kind,
    Levels,
    Note,
    Pattern,
    Size,
    Strings,
    Switch,
    Tables,
    Text,
)

GUARD_LEVELS = ("off", "ask", "deny")

KEYS: dict[str, Kind] = {
    "help": Note(),
    "levels": Levels(),
    "allow.paths": Strings(exempt=True),
    "allow.identities": Strings(exempt=True),
    "allow.findings": Tables(exempt=True),
    "allow.comments": Switch(True, looser=True),
    "allow.from_pull_requests": Switch(False, looser=True),
    "secrets.disable": Strings(exempt=True),
    "secrets.rules": Tables(exempt=False),
    "secrets.known_values": Switch(True, looser=False),
    "secrets.known_from": Strings(exempt=False),
    "secrets.not_secret": Strings(exempt=True),
    "attribution.on_credit": Choice("refuse", ("disclose", "remove", "refuse")),
    "attribution.co_author": Switch(True, looser=False),
    "attribution.signer": Switch(True, looser=False),
    "attribution.author": Switch(True, looser=False),
    "attribution.committer": Switch(True, looser=False),
    "attribution.footer": Switch(True, looser=False),
    "attribution.link": Switch(True, looser=False),
    "attribution.assisted_by": Switch(False, looser=False),
    "attribution.identities": Strings(exempt=False),
    "files.forbid": Strings(exempt=False),
    "files.max_size": Size(),
    "files.conflict_markers": Switch(False, looser=False),
    "message.pattern": Pattern(),
    "message.require_from_agents": Text(),
    "agent.skip_hooks": Choice("deny", ("allow", "ask", "deny")),
    "guards.read_secrets": Choice("deny", GUARD_LEVELS),
    "guards.dump_environment": Choice("deny", GUARD_LEVELS),
    "guards.edit_protected": Choice("deny", GUARD_LEVELS),
    "guards.remove_tree": Choice("deny", GUARD_LEVELS),
    "guards.discard_work": Choice("ask", GUARD_LEVELS),
    "guards.push": Choice("ask", GUARD_LEVELS),
    "guards.network": Choice("deny", GUARD_LEVELS),
    "guards.protected_paths": Strings(exempt=False),
    "guards.allowed_hosts": EveryList(),
}

# A cloned repository must not be able to switch off what protects the user's own machine.
TABLES_THAT_A_REPOSITORY_CANNOT_LOOSEN = ("guards",)
