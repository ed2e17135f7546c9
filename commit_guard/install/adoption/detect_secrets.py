"""The exclusions in a baseline of detect-secrets. The checks read its hashes themselves."""

import json

from detect_secrets.__version__ import VERSION
from detect_secrets.core.baseline import upgrade

from commit_guard.core.errors import GuardError
from commit_guard.core.policy import BASELINE_FILE, Folder
from commit_guard.install.adoption.policy_file import Table, Translation

FILTERS = "detect_secrets.filters."
PATTERN_FILTERS = {
    "regex.should_exclude_file": "path_patterns",
    "regex.should_exclude_line": "line_patterns",
    "regex.should_exclude_secret": "value_patterns",
}
WORD_LIST = "wordlist.should_exclude_secret"
# Teams switch these off for their false alarms.
NOISY_PLUGINS = {
    "Base64HighEntropyString": "high-entropy-string",
    "KeywordDetector": "generic-password",
}


def translate(files: Folder) -> Translation | None:
    if not (content := files.read(BASELINE_FILE)):
        return None
    result = Translation("detect-secrets", BASELINE_FILE)
    try:
        baseline = _upgraded(json.loads(content), result)
        for each in baseline.get("filters_used", []):
            _carry_filter(each, files, result)
        _note_plugins(baseline["plugins_used"], result)
    except json.JSONDecodeError as error:
        raise GuardError(f"{BASELINE_FILE} is not a baseline of detect-secrets: {error}") from None
    except (ValueError, LookupError, TypeError, AttributeError):
        raise GuardError(f"{BASELINE_FILE} is not a baseline of detect-secrets") from None
    return result


def _upgraded(baseline: Table, result: Translation) -> Table:
    """The baseline in today's format. Upgrading would run custom plugins, so they are left out."""
    for path in baseline.pop("custom_plugin_paths", ()):
        result.left.append(f"the plugin {path}, which is code: see [[secrets.rules]]")
    version = baseline.get("version", VERSION).partition("+")[0]  # IBM's fork adds a suffix
    return upgrade({"plugins_used": []} | baseline | {"version": version})


def _carry_filter(setting: Table, files: Folder, result: Translation) -> None:
    name = setting["path"].removeprefix(FILTERS)
    if name in PATTERN_FILTERS:
        patterns = filter(None, setting["pattern"])
        result.allowances += result.matching(PATTERN_FILTERS[name], patterns)
    elif name == WORD_LIST:
        content = files.read(setting["file_name"])
        lines = (content or b"").decode("utf-8-sig", "replace").splitlines()
        shortest = max(1, setting.get("min_length", 3))
        if words := [word for word in map(str.strip, lines) if len(word) >= shortest]:
            result.allowances.append({"stopwords": words})
        elif content is None:
            result.left.append(f"the word list {setting['file_name']}, which is missing")
    elif name == setting["path"]:
        result.left.append(f"the filter {name}, which is code")


def _note_plugins(plugins: list[Table], result: Translation) -> None:
    for plugin in plugins:
        if "path" in plugin:
            result.left.append(f"the plugin {plugin['name']}, which is code: see [[secrets.rules]]")
    used = {plugin["name"] for plugin in plugins}
    for name, rule in NOISY_PLUGINS.items():
        if plugins and name not in used:
            result.left.append(f"{name} is off, but {rule} stays on: see secrets.disable")
