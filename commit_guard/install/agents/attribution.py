"""Turning an agent's own attribution off or into a disclosure, and back again.

A record in our state folder says what we wrote and what was there, so that only that is undone.
"""

import json
from pathlib import Path
from typing import Any

from commit_guard.agents.agent import SCOPES, USER, Agent
from commit_guard.api import trust
from commit_guard.api.staged import check_message
from commit_guard.checks.attribution.disclosure import disclosure_trailer
from commit_guard.core import edits
from commit_guard.core.errors import GuardError
from commit_guard.core.finding import ATTRIBUTION
from commit_guard.core.policy import folder_around
from commit_guard.install.agents.files import Edit, read_text, state_file
from commit_guard.install.agents.json_text import JsonText
from commit_guard.install.agents.settings import Settings

# What the user asked for. With neither, it is turned off unless something speaks against that.
KEEP, OFF = "keep", "off"
HOW_TO_FORCE = "To turn it off: --no-attribution"


def attribution_path(agent: Agent, scope: str) -> Path | None:
    name = (agent.attribution_files or agent.files).get(scope)
    if not name or not agent.attribution_off:
        return None
    return Path(agent.path_of(scope, name, folder_around(".").top))


class Attribution:
    """An agent's attribution setting. Its changes are added to `edit`."""

    def __init__(self, agent: Agent, scope: str, edit: Edit) -> None:
        self.agent = agent
        self.scope = scope
        self.edit = edit
        self.settings = Settings(agent, edit.path, edit.after, comments=True)
        self.record_path = state_file("attribution", agent, edit.path)
        try:
            record = json.loads(read_text(self.record_path))
            self.is_kept = bool(record["is_kept"])
            # Each key that we wrote, with what was there (None for nothing) and what we put.
            self.written = [(tuple(key), old, new) for key, old, new in record["written"]]
        except (ValueError, LookupError, TypeError):
            self.is_kept, self.written = False, []
        if self.written:
            edit.is_first = False

    def install(self, choice: str | None) -> str | None:
        """Change the setting as the user or the policy wants. Returns what to tell the user."""
        if choice == KEEP:
            self.uninstall()
            self.is_kept = True
            return "Its own attribution: left as you have it."
        if choice == OFF:
            self.is_kept = False
            return self._change("off", self.agent.attribution_off)
        if self.is_kept:
            return None
        if key := _disclosure_key():
            return self._disclose(f"{key}: {self.agent.title}")
        if _is_off(self.agent, self.settings.document):
            return None
        if path := self._where_the_user_set_it():
            return f"Its own attribution: left as it is set in {path}. {HOW_TO_FORCE}"
        if _policy_allows(self.agent.trailer):
            return f"Its own attribution: left on, because the policy allows it. {HOW_TO_FORCE}"
        return f"{self._change('off', self.agent.attribution_off)} To keep it: --keep-attribution"

    def uninstall(self) -> str | None:
        """Restore each value that we wrote, unless the user has changed it since."""
        document = self.settings.document
        note = None
        for key, old, new in reversed(self.written):
            if document.get(key) != new:
                continue
            if old is None:
                document.remove(key)
            else:
                document.set(key, old)
            self.edit.after = self.settings.text()
            note = "Its own attribution: as it was before."
        self.is_kept, self.written = False, []
        return note

    def save_record(self) -> None:
        if self.is_kept or self.written:
            record = {"is_kept": self.is_kept, "written": self.written}
            edits.write(self.record_path, json.dumps(record).encode())
        else:
            self.record_path.unlink(missing_ok=True)

    def _disclose(self, trailer: str) -> str | None:
        agent, document = self.agent, self.settings.document
        if not agent.trailer_key:
            self.uninstall()
            return "Its own attribution: left as you have it. The gate makes it a disclosure."
        present = document.get(tuple(agent.trailer_key.split(".")))
        if present == trailer:
            return None
        is_ours = any(present == new for _, _, new in self.written)
        if present and not is_ours:
            return f"Its own attribution: left as you set it. The policy asks for `{trailer}`."
        note = self._change(f"`{trailer}`", {**agent.attribution_off, agent.trailer_key: trailer})
        if self.scope == USER:
            note += " That holds in all your projects. For this one alone, use --local."
        return note

    def _change(self, described: str, values: dict[str, bool | str]) -> str:
        document, replaced = self.settings.document, {}
        for dotted, value in values.items():
            key = tuple(dotted.split("."))
            for length in range(1, len(key)):
                if not isinstance(document.get(key[:length]), dict):
                    self._write(key[:length], {})
            if (old := document.get(key)) != value:
                self._write(key, value)
                if old:
                    replaced[dotted] = old
        was = f" It was {json.dumps(replaced, ensure_ascii=False)}." if replaced else ""
        return f"Its own attribution: {described}, so that its commits pass at the first try.{was}"

    def _write(self, key: tuple[str, ...], value: Any) -> None:
        self.written.append((key, self.settings.document.get(key), value))
        self.settings.document.set(key, value)
        self.edit.after = self.settings.text()

    def _where_the_user_set_it(self) -> Path | None:
        """The file with the user's own choice: this one, or one that it would override."""
        if _is_set(self.agent, self.settings.document):
            return self.settings.path
        for scope in SCOPES[: SCOPES.index(self.scope)]:
            if path := attribution_path(self.agent, scope):
                document = Settings(self.agent, path, comments=True).document
                if _is_set(self.agent, document) and not _is_off(self.agent, document):
                    return path
        return None


def _is_off(agent: Agent, document: JsonText) -> bool:
    wanted = agent.attribution_off.items()
    return all(document.get(tuple(key.split("."))) == value for key, value in wanted)


def _is_set(agent: Agent, document: JsonText) -> bool:
    """Whether the file sets a key, or a plain value above one, as in `"attribution": true`."""
    for dotted in (*agent.attribution_off, *agent.older_attribution_keys):
        key = tuple(dotted.split("."))
        values = [document.get(key[:length]) for length in range(1, len(key) + 1)]
        if any(not isinstance(value, dict | None) for value in values):
            return True
    return False


def _disclosure_key() -> str:
    try:
        policy = trust.for_person(".")
    except GuardError:
        return ""
    return disclosure_trailer(policy) if policy.attribution["on_credit"] == "disclose" else ""


def _policy_allows(trailer: str) -> bool:
    try:
        outcome = check_message(f"Add a file\n\n{trailer}\n")
    except GuardError:
        return False  # `doctor` tells of a broken policy, and it must not stop the guard going in
    return all(finding.kind != ATTRIBUTION for finding in (*outcome.findings, *outcome.warnings))
