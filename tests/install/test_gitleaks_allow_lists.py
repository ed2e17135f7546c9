"""A translated config allows what it was written for, and nothing that the original reports."""

import json
import shutil

import pytest
from support import TOKEN, random_text

from commit_guard import scan_text
from commit_guard.checks.secrets.catalogue import catalogue
from commit_guard.core.policy import POLICY_FILE, Folder, Policy
from commit_guard.install.adoption import gitleaks

DEFAULT = "[extend]\nuseDefault = true\n"
ACME = "[[rules]]\nid = 'acme'\nregex = 'acme_(\\w{12})'\n"
KEY = random_text(12)
RANDOM = random_text(32, "0123456789abcdefghijklmnopqrstuvwxyz")
OAUTH = TOKEN.replace("ghp_", "gho_")
MANIFEST = f"kind: Secret\ndata:\n  password: {random_text(24)}"

# A config, the files that it allows, and the files that it does not.
GITLEAKS = {
    "match": (
        DEFAULT
        + f"[allowlist]\nregexTarget = 'match'\nregexes = ['example', 'cache_key', '{KEY}']",
        {"a.py": f'cache_key = "{RANDOM}"'},
        {"b": f"use {TOKEN} # example", "c.py": f'api_key = "{RANDOM}" # not the cache_key'},
    ),
    "anchored match": (
        DEFAULT + ACME + f"[allowlist]\nregexTarget = 'match'\nregexes = ['^{KEY}$', '\\b{KEY}']",
        {},
        {"a": f"acme_{KEY}"},
    ),
    "anchored match of a whole rule": (
        ACME.replace("(", "(?:") + "allowlist = {regexTarget = 'match', regexes = ['^acme_0']}",
        {"a": f"acme_0{KEY}"},
        {"b": f"acme_1{KEY}"},
    ),
    "one of a provider's rules": (
        DEFAULT
        + "[[rules]]\nid = 'github-pat'\nallowlist = {paths = ['^docs/'], regexes = ['^g']}",
        {"docs/a": f"use {TOKEN}"},
        {"docs/b": f"use {OAUTH}"},
    ),
    "disabled rule": (
        DEFAULT + "disabledRules = ['github-pat', 'github-token']",
        {"a": f"use {TOKEN}"},
        {"b": f"use {OAUTH}"},
    ),
    "disabled generic rule": (
        DEFAULT + "disabledRules = ['generic-api-key']",
        {"a.py": f'api_key = "{RANDOM}"'},
        {"b.py": f'adafruit_token = "{RANDOM}"', "c.yaml": MANIFEST},
    ),
    "a rule named as one of ours": (
        DEFAULT + ACME.replace("'acme'", "'github-token'") + "allowlist = {paths = ['^docs/']}",
        {"docs/a": f"acme_{KEY}"},
        {"docs/b": f"use {TOKEN}", "c": f"acme_{KEY}"},
    ),
    "a path in another case": (
        DEFAULT + "[[rules]]\nid = 'any'\nregex = 'use (.+)'\nallowlist = {paths = ['^Docs/']}",
        {"Docs/a": "use it"},
        {"Docs/b": f"use {TOKEN}"},
    ),
    "Go's syntax": (
        DEFAULT + "[allowlist]\npaths = ['^docs/\\w+$', 'x{,2}']",
        {"docs/a": TOKEN},
        {"docs/é": TOKEN, "b": TOKEN},
    ),
    "a rule with only a path": (
        "[[rules]]\nid = 'wallet'\npath = 'wallet$'\n[allowlist]\nstopwords = ['test']",
        {"a": "test"},
        {"wallet": "test"},
    ),
    "commits and paths together": (
        DEFAULT + f"[allowlist]\ncondition = 'AND'\ncommits = ['{'1' * 40}']\npaths = ['a']",
        {},
        {"a": TOKEN},
    ),
    "an extended file's list for a rule": (
        "[extend]\npath = 'base.toml'\n[[rules]]\nid = 'acme'\nskipReport = true",
        {},
        {"a": f"acme_{KEY}"},
    ),
}
BASE = ACME + "[[allowlists]]\ntargetRules = ['acme']\npaths = ['a']"
BETTERLEAKS = {
    "prefilter": (
        "prefilter = 'matchesAny(attributes[\"path\"], [`^docs/`, `\\.snap$`])'\n" + DEFAULT,
        {"docs/a": TOKEN, "b.snap": TOKEN},
        {"c": TOKEN},
    ),
    "and, or, and what we cannot test": (
        f"""filter = '''
        // Samples
        (matchesAny(attributes["path"], [`^docs/`]) && finding["line"] contains "e.g."
            && containsAny(finding["line"], ["SAMPLE"]))
        || finding["secret"] == "{KEY}"
        || (matchesAny(attributes["path"], [`^src/`]) && len(finding["secret"]) < 5)
        || !matchesAny(attributes["path"], [`.`])
        '''\n{DEFAULT}{ACME}""",
        {"docs/a": f"e.g. sample {TOKEN}", "b": f"acme_{KEY}"},
        {"docs/c": f"sample {TOKEN}", "docs/d": f"e.g. {TOKEN}", "src/e": TOKEN},
    ),
    "a rule's filter": (
        DEFAULT + ACME + 'filter = \'entropy(finding["secret"]) < 2 || attributes.path in ["b"]\'',
        {"a": "acme_aaaaaabbbbbb", "b": f"acme_{KEY}"},
        {"c": f"acme_{KEY}", "d": "acme_aaabbbcccddd"},
    ),
}


def reported(box, name, config, files):
    box.write(name, config)
    box.write("base.toml", BASE)
    box.write(POLICY_FILE, gitleaks.translate(Folder(str(box.cwd))).text())
    return {path for path, text in files.items() if scan_text(text, path, repo=box.cwd).findings}


@pytest.mark.parametrize("case", [*GITLEAKS, *BETTERLEAKS])
def test_our_verdicts(box, case):
    name = ".gitleaks.toml" if case in GITLEAKS else ".betterleaks.toml"
    config, allowed, refused = (GITLEAKS | BETTERLEAKS)[case]
    assert reported(box, name, config, allowed | refused) == set(refused)


@pytest.mark.registry
@pytest.mark.skipif(not shutil.which("gitleaks"), reason="gitleaks is not on PATH")
# Gitleaks 8.26 takes "AND" for "OR" in a global list of commits, and so allows more than it should.
@pytest.mark.parametrize("case", [case for case in GITLEAKS if "commits" not in case])
def test_gitleaks_gives_the_same_verdicts(box, case):
    config, allowed, refused = GITLEAKS[case]
    for path, text in (allowed | refused | {"base.toml": BASE, ".gitleaks.toml": config}).items():
        box.write(f"tree/{path}", f"{text}\n")
    box.must("cd tree; gitleaks dir . --exit-code 0 -f json -r ../theirs.json")
    theirs = json.loads((box.root / "theirs.json").read_text())
    assert {finding["File"] for finding in theirs} == set(refused)


def test_the_table_of_default_rules_names_only_rules_that_we_have():
    named = {rule for scope in gitleaks.default_scopes().values() for rule in scope["rules"]}
    assert named <= set(catalogue(Policy()))
