"""The config and ignore file of gitleaks 8 or Betterleaks. We never allow more than they did."""

import re
import tomllib
from collections import defaultdict
from functools import cache
from importlib import resources
from typing import Any

from commit_guard.checks.secrets.catalogue import catalogue
from commit_guard.checks.secrets.reporting.findings import FINGERPRINT_LENGTH
from commit_guard.core.errors import GuardError
from commit_guard.core.finding import Finding
from commit_guard.core.policy import Folder, Policy
from commit_guard.core.policy.patterns import checked_pattern, group_count
from commit_guard.install.adoption.betterleaks import Filter
from commit_guard.install.adoption.policy_file import Draft, Table, Translation, all_of, anywhere

CONFIG_NAMES = (".betterleaks.toml", "betterleaks.toml", ".gitleaks.toml", "gitleaks.toml")
CONFIG_FILES = (*CONFIG_NAMES, *(f".github/{name}" for name in CONFIG_NAMES))
MOST_EXTENDED = 2
# Gitleaks ignores the case of keys, so these are in lower case.
CONFIG_KEYS = {"title", "description", "minversion", "betterleaksminversion", "extend", "rules"}
CONFIG_KEYS |= {"allowlist", "allowlists", "prefilter", "filter"}
EXTEND_KEYS = {"usedefault", "path", "disabledrules"}
OVERRIDABLE_KEYS = {"regex", "secretgroup", "valuegroup", "entropy", "path", "filter"}
RULE_KEYS = OVERRIDABLE_KEYS | {"id", "description", "keywords", "tags", "confidence"}
RULE_KEYS |= {"allowlist", "allowlists", "required", "components", "skipreport", "specificity"}
LIST_KEYS = {"description", "condition", "commits", "paths", "regexes", "regextarget", "stopwords"}
LIST_KEYS |= {"targetrules"}
PATTERN_KEYS = {"path": "path_patterns", "secret": "value_patterns", "line": "line_patterns"}
ANY_CONTENT = "(?s).+"
ANCHOR = re.compile(r"(?<![\[\\])\^|(?<!\\)\$(?![^\[\]]*\])|\\[Az]")
IGNORE_FILES = (".betterleaksignore", ".gitleaksignore")
PLACE = re.compile(r"(?:(?P<commit>[0-9a-f]{40}):)?(?P<path>[^:]+):(?P<rule>[^:]+):(?P<line>\d+)")
SHA256 = re.compile(r"[0-9a-fA-F]{64}")


def translate(files: Folder) -> Translation | None:
    sources = [path for path in CONFIG_FILES if files.read(path) is not None]
    if not sources:
        return None
    reader = _Reader(files, Translation("gitleaks", sources[0]))
    reader.result.left += [f"{other}, because {sources[0]} comes first" for other in sources[1:]]
    try:
        reader.read(sources[0], MOST_EXTENDED)
        reader.finish()
    except (TypeError, ValueError, AttributeError):
        raise GuardError(f"{sources[0]} has a value of a type that is not valid there") from None
    return reader.result


@cache
def default_scopes() -> dict[str, Table]:
    """For each default rule of gitleaks, the findings of ours that stand for its findings."""
    table = resources.files(__package__).joinpath("gitleaks_rules.toml")
    return tomllib.loads(table.read_text(encoding="utf-8"))


class _Reader:
    def __init__(self, files: Folder, result: Translation) -> None:
        self.files = files
        self.result = result
        self.scopes = dict(default_scopes())
        if "betterleaks" in result.source:
            del self.scopes["generic-api-key"]  # hundreds of its other rules overlap with ours
        self.rules: dict[str, Table] = {}
        # Each global allow list, and the rules that it is for. None stands for all.
        self.lists: list[tuple[Table, list[str] | None]] = []
        self.filters: dict[str, str] = {}
        self.disabled: list[str] = []
        self.uses_default = False

    def read(self, path: str, depth_left: int) -> None:
        """Read the file that this one extends, and then this one over it."""
        config = self._known(self._document(path), CONFIG_KEYS, path)
        extend = self._known(config.get("extend", {}), EXTEND_KEYS, "[extend]")
        self.uses_default |= bool(extend.get("usedefault"))
        if other := extend.get("path"):
            if depth_left and self.files.read(other) is not None:
                self.read(other, depth_left - 1)
            else:
                self.result.left.append(f"{other}, which it extends, is missing or too deep")
        for name in _strings(extend.get("disabledrules")):
            if self.rules.pop(name, None) is None:
                self.disabled.append(name)
        own = {}
        for number, table in enumerate(_many(config.get("rules")), 1):
            rule = self._known(table, RULE_KEYS, "[[rules]]")
            name = str(rule.get("id") or _slug(rule.get("description", "")) or f"rule-{number}")
            own[name] = rule
        for name, rule in own.items():
            self._add_rule(name, rule)
        self.filters |= {key: config[key] for key in ("prefilter", "filter") if config.get(key)}
        for allow_list in self._lists_in(config):
            targets = _strings(allow_list.get("targetrules"))
            if targets and depth_left < MOST_EXTENDED:
                self.result.left.append(f"targetRules in {path}, which gitleaks ignores there too")
            else:
                self.lists.append((allow_list, targets or None))

    def finish(self) -> None:
        for name in self.disabled:
            self._allow([{"reason": f"{name} is disabled", "path_patterns": ["."]}], [name])
        for name, rule in self.rules.items():
            self._carry_rule(name, rule)
        for name, rule in self.rules.items():
            self._allow(self._of_filter(rule.get("filter"), name), [name])
            self.lists += [(allow_list, [name]) for allow_list in rule["lists"]]
        for expression in self.filters.values():
            self._allow(self._of_filter(expression, None), None)
        for allow_list, names in self.lists:
            self._allow(self._of_list(allow_list), names)
        if not self.uses_default:
            self.result.left.append("it leaves out the default rules, but ours stay on")

    def _document(self, path: str) -> Table:
        try:
            return tomllib.loads((self.files.read(path) or b"").decode("utf-8-sig"))
        except UnicodeDecodeError:
            raise GuardError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
        except tomllib.TOMLDecodeError as error:
            raise GuardError(f"{path} is not valid TOML: {error}") from None

    def _known(self, table: Table, keys: set[str], where: str) -> Table:
        self.result.left += [f"'{key}' in {where}" for key in table if key.lower() not in keys]
        return {key.lower(): value for key, value in table.items() if value}

    def _lists_in(self, table: Table) -> list[Table]:
        tables = _many(table.get("allowlist")) + _many(table.get("allowlists"))
        return [self._known(each, LIST_KEYS, "an allow list") for each in tables]

    def _add_rule(self, name: str, rule: Table) -> None:
        base = self.rules.get(name, {})
        keywords = _strings(base.get("keywords")) + _strings(rule.get("keywords"))
        lists = base.get("lists", []) + self._lists_in(rule)
        changes_default = self.uses_default and name in self.scopes and name not in self.disabled
        if changes_default:
            keywords = []  # the default rule's own keywords count too, and we do not know them
        if base or changes_default:
            rule = {key: value for key, value in rule.items() if key in OVERRIDABLE_KEYS}
        self.rules[name] = base | rule | {"keywords": keywords, "lists": lists}

    def _carry_rule(self, name: str, rule: Table) -> None:
        if rule.keys() & {"required", "components"}:
            self.result.left.append(f"rule '{name}', which counts only near other findings")
            return
        if "skipreport" in rule:
            return
        is_default = self.uses_default and name in self.scopes
        if "regex" not in rule and (is_default or "path" not in rule):
            if rule.keys() & (OVERRIDABLE_KEYS - {"filter"}):
                self.result.left.append(f"the changes to the default rule '{name}'")
            return
        floor = Filter(rule.get("filter", ""), lambda *_: [], for_rule=True).entropy
        entry = {
            # Under the id of one of our rules, its allow lists would reach that rule too.
            "id": f"gitleaks-{name}" if name in catalogue(Policy()) else name,
            "pattern": rule.get("regex", ANY_CONTENT),
            "keywords": rule["keywords"],
            "group": int(rule.get("secretgroup") or rule.get("valuegroup", 0)),
            "entropy": max(float(rule.get("entropy", 0)), floor),
            "path_pattern": rule.get("path"),
        }
        if self.result.add_rule({key: value for key, value in entry.items() if value}):
            rule["our_id"] = entry["id"]

    def _allow(self, allowances: list[Table], names: list[str] | None) -> None:
        """Add the allowances, for the findings of the named rules or of all."""
        if not allowances:
            return
        scopes: list[Table] = [{}]
        if names is not None:
            scopes = [scope for name in names for scope in self._scopes_of(name)]
        for allowance in all_of(allowances, scopes):
            self.result.allowances.append(_in_our_syntax(self._sparing_file_rules(allowance)))

    def _sparing_file_rules(self, allowance: Table) -> Table:
        """In gitleaks, a rule with only a path has no value to allow. Ours has the whole file."""
        paths = [
            rule["path_pattern"]
            for rule in self.result.rules
            if rule["pattern"] == ANY_CONTENT and rule["id"] in allowance.get("rules", [rule["id"]])
        ]
        reads_content = allowance.keys() - {"reason", "rules", "path_patterns"}
        if paths and reads_content:
            return all_of([allowance], [{"path_patterns": [f"^(?!{anywhere(paths)})"]}])[0]
        return allowance

    def _scopes_of(self, name: str) -> list[Table]:
        scopes = []
        if our_id := self.rules.get(name, {}).get("our_id"):
            scopes.append({"rules": [our_id]})
        if name in self.scopes:
            scopes.append(self.scopes[name])
        if not scopes:
            self.result.left.append(f"what '{name}' allows, because we have no rule of its scope")
        return scopes

    def _of_filter(self, expression: str | None, rule: str | None) -> list[Table]:
        if not expression:
            return []
        is_carried = rule is not None and "our_id" in self.rules[rule]
        translated = Filter(expression, self._matching, for_rule=is_carried)
        if not translated.is_whole:
            self.result.left.append(f"a part of the filter of {rule or 'the config'}")
        return translated.allowances

    def _of_list(self, allow_list: Table) -> list[Table]:
        condition = allow_list.get("condition", "OR").upper()
        target = allow_list.get("regextarget", "secret")
        if condition not in ("AND", "&&", "OR", "||") or target not in ("secret", "match", "line"):
            self.result.left.append("an allow list with an unknown condition or regexTarget")
            return []
        parts: list[list[Table]] = []
        if "commits" in allow_list:
            parts.append([])  # the baseline has what old commits hold
        if paths := _strings(allow_list.get("paths")):
            parts.append(self._matching("path", paths))
        if regexes := _strings(allow_list.get("regexes")):
            parts.append(self._matching(target, regexes))
        if stopwords := _strings(allow_list.get("stopwords")):
            parts.append([{"stopwords": stopwords}])
        if parts and condition in ("AND", "&&"):
            parts = [all_of(*parts)]
        reason = " ".join(allow_list.get("description", "").split())
        heading = {"reason": reason} if reason else {}
        return [heading | allowance for part in parts for allowance in part]

    def _matching(self, subject: str, patterns: list[str]) -> list[Table]:
        if subject in PATTERN_KEYS:
            return self.result.matching(PATTERN_KEYS[subject], patterns)
        # We see only a part of what their rule matches, so an anchor could hold here and not there.
        ungrouped = [rule["id"] for rule in self.result.rules if not _has_group(rule["pattern"])]
        anchored = [pattern for pattern in patterns if ANCHOR.search(pattern)]
        if len(ungrouped) < len(self.result.rules):
            anchored += [pattern for pattern in patterns if r"\b" in pattern]
        if anchored:
            self.result.left.append("anchored patterns for a match, except for rules with no group")
        loose = [pattern for pattern in patterns if pattern not in anchored]
        exact = all_of(self.result.matching("value_patterns", anchored), [{"rules": ungrouped}])
        return self.result.matching("match_patterns", loose) + exact


def _has_group(pattern: str) -> bool:
    return group_count(checked_pattern(pattern, "the pattern", for_bytes=True)) > 0


def _in_our_syntax(allowance: Table) -> Table:
    return allowance | {
        key: [_as_go_reads_it(pattern) for pattern in patterns]
        for key, patterns in allowance.items()
        if key.endswith("_patterns")
    }


def _as_go_reads_it(pattern: str) -> str:
    """In Go, `{,3}` is plain text, and classes such as `\\w` hold only ASCII."""
    pattern = re.sub(r"(?<!\\)\{,", r"\\{,", pattern)
    return f"(?a){pattern}" if re.search(r"\\[wdsbWDSB]|\[:", pattern) else pattern


def _many(value: Any) -> list[Any]:
    """Gitleaks takes one item for a list of one."""
    if value is None:
        return []
    return value if isinstance(value, list) else [value]


def _strings(value: Any) -> list[str]:
    return [str(item) for item in _many(value) if item != ""]


def _slug(description: str) -> str:
    return "-".join(re.findall(r"\w+", description.lower()))


class Ignored:
    """`fingerprints` are those of the values that it allows everywhere, as our allow list does."""

    def __init__(self, draft: Draft) -> None:
        self.path = next((path for path in IGNORE_FILES if draft.read(path) is not None), "")
        self.places: dict[tuple[str | None, str | None, int | None], list[str]] = defaultdict(list)
        self.fingerprints: set[str] = set()
        self.left: list[str] = []
        lines = draft.text(self.path).splitlines() if self.path else []
        for number, line in enumerate(map(str.strip, lines), 1):
            if entry := PLACE.fullmatch(line.replace("\\", "/")):
                place = (entry["commit"], entry["path"].removeprefix("./"), int(entry["line"]))
                scope = default_scopes().get(entry["rule"], {})
                self.places[place] += [entry["rule"], *scope.get("rules", ())]
            elif SHA256.fullmatch(line):
                self.fingerprints.add(line[:FINGERPRINT_LENGTH].lower())
            elif line and not line.startswith("#"):
                self.left.append(f"line {number}, which is no fingerprint")

    def names(self, finding: Finding) -> bool:
        """Whether an entry names the finding's place. One without a commit is for every commit."""
        return any(
            finding.rule in self.places.get((commit, finding.path, finding.line), ())
            for commit in (finding.commit, None)
        )
