"""One policy for many repositories, what loosens one, and users' patterns."""

import json
import random
import re
import tomllib
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import AI_TRAILER, LEAK, PROJECT, TOKEN

import commit_guard as guard
from commit_guard.api import trust
from commit_guard.api.loosening import loosenings
from commit_guard.core.policy import Folder, load_policy, on_disk, patterns
from commit_guard.core.policy.keys import KEYS
from commit_guard.core.startup import plain_toml
from commit_guard.git.run import Git

CORP = "[[secrets.rules]]\nid = 'corp'\npattern = 'corp_[[:digit:]]{6}'\n"


@pytest.fixture
def policy_of(tmp_path):
    def load(text):
        (tmp_path / ".commit-guard.toml").write_text(text)
        return load_policy(Folder(str(tmp_path)))

    return load


def rules(outcome):
    return [finding.rule for finding in outcome.findings]


def test_no_repository_loosens_what_the_machine_asks_for(inside):
    inside.write(
        ".commit-guard.toml",
        """
    [levels]
    secrets = "warn"
    github-token = "warn"
    ai-co-author = "warn"
    [allow]
    paths = ["*"]
    identities = ["*"]
    [secrets]
    disable = ["github-token"]
    [agent]
    skip_hooks = "allow"
    """,
    )
    message = f"x\n\n{AI_TRAILER}"
    assert rules(guard.scan_text(LEAK)) == rules(guard.check_message(message)) == []

    machine = inside.write("../etc/config.toml", CORP + "[attribution]\nco_author = true\n")
    assert rules(guard.scan_text(f"{LEAK} corp_123456")) == ["corp"]
    assert rules(guard.check_message(message)) == ["ai-co-author"]

    machine.write_text('[levels]\nsecrets = "block"\n[agent]\nskip_hooks = "ask"')
    assert rules(guard.scan_text(LEAK)) == ["github-token"]
    assert trust.for_person(".").agent["skip_hooks"] == "ask"


def test_extends_reads_from_where_the_policy_does(inside):
    inside.write("../shared.toml", '[files]\nforbid = ["a"]\nmax_size = "1MB"')
    inside.write("team/base.toml", 'extends = "../../shared.toml"\n[files]\nforbid = ["b"]')
    inside.write(".commit-guard.toml", 'extends = ["team/base.toml"]\n[files]\nmax_size = "2KiB"')
    inside.must("git add .; git commit -qm Policy; : >team/base.toml")
    policy = trust.in_commit(Git("src"), "HEAD")
    assert (policy.files["forbid"], policy.files["max_size"]) == (["a", "b"], 2048)
    assert policy.depends_on("team/base.toml")
    assert loosenings(policy, trust.for_person(".")) == [".commit-guard.toml: files.forbid"]


def test_policy_shows_each_value_with_its_source(repo):
    own = repo.write(".commit-guard.toml", '[allow]\npaths = ["a/"]')
    given = repo.write("../team.toml", '[allow]\npaths = ["b/"]')
    shown = json.loads(repo.must("commit-guard policy --config ../team.toml --format json"))
    paths = shown["policy"]["allow.paths"]
    assert (paths["value"], paths["sources"]) == (["a/", "b/"], [str(own), str(given.resolve())])
    assert re.search(
        r'(?m)^agent.skip_hooks = "deny" +# default$', repo.must("commit-guard policy")
    )


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('min_version = "99.1"\n[future]', "needs commit-guard 99.1 or later"),
        ("min_version = 0.2", "a version in quotes"),
        ('extends = ".commit-guard.toml"', "extends itself"),
        ('extends = "none.toml"', "none.toml, which is missing"),
        ('extends = "https://example.org/a.toml"', "a local path"),
        ('[allow]\nextends = "a"', r"above the first \[table\]"),
        ('[files]\nmax_size = "1,5MB"', "must be a size"),
        ('[levels]\nsecrets = "off"', "one of: warn, block"),
        ("[allow]\nzebra = 1", r"'allow.zebra'\. docs"),
        ("[message]\npattern = '[[:alnun:]]'", "is not valid"),
        ("[message]\npattern = '[:alnum:]+'", r"write \[\[:alnum:\]\]"),
        ("[[allow.findings]]\nrules = ['a']", "needs one of"),
        (CORP + "group = 1", "has no group 1"),
    ],
)
def test_a_mistake_is_named(policy_of, text, complaint):
    with pytest.raises(guard.GuardError, match=complaint):
        policy_of(text)


@pytest.mark.parametrize(
    ("strict", "loose"),
    [
        ("", 'levels = {secrets = "warn"}'),
        ('levels = {secrets = "warn", jwt = "block"}', 'levels = {secrets = "warn"}'),
        ('files = {forbid = ["*.pem"]}', 'files = {forbid = ["*.pem", "!a.pem"]}'),
        ('allow = {paths = ["a/*", "!a/b"]}', 'allow = {paths = ["a/*"]}'),
        ('files = {max_size = "1MB"}', 'files = {max_size = "1MiB"}'),
        ('files = {max_size = "1MB"}', ""),
        ("files = {conflict_markers = true}", ""),
        ("message = {pattern = 'a'}", ""),
        ("message = {require_from_agents = 'Assisted-by'}", ""),
        ("", "allow = {from_pull_requests = true}"),
        ("", "allow = {findings = [{stopwords = ['a']}]}"),
        ("guards = {allowed_hosts = ['a']}", "guards = {allowed_hosts = ['a', 'b']}"),
        (CORP, ""),
    ],
)
def test_each_key_knows_which_way_is_looser(policy_of, strict, loose):
    strict, loose = policy_of(strict), policy_of(loose)
    assert len(loosenings(strict, loose)) == 1
    assert loosenings(loose, strict) == loosenings(strict, strict) == []


def test_the_reference_lists_every_key():
    reference = (PROJECT / "docs/reference.md").read_text(encoding="utf-8")
    keys = [key.rpartition(".")[2] for key in KEYS if not key.startswith("guards.")]
    assert [key for key in keys if not re.search(rf"[`.\[]{key}\b", reference)] == []


@pytest.mark.parametrize(
    ("pattern", "matching", "other"),
    [
        (r"[[:alnum:]_]{2}[^[:space:]]\z", "a_b", "a_ "),
        (r"ab(?i)c|d", "D", "ABc"),
        (r"(?i)a(x(?-i)y)z", "AXyZ", "AXYZ"),
        (r"(?<name>\Q.*\E)\x{41}", ".*A", "xxA"),
        (r"[[a&&]+(?<!a)", "[a&", "b"),
        (r"/v{d}/x{2}{e<=1}", "/v{d}/xx{e<=1}", "/v/xx"),
        (r"[{[:digit:]]+\p{Lu}", "{1É", "{1é"),
    ],
)
def test_other_syntaxes_work(pattern, matching, other):
    whole = f"^(?:{patterns.checked_pattern(pattern, 'it')})$"
    assert patterns.matches(whole, matching, "it")
    assert not patterns.matches(whole, other, "it")


@pytest.mark.parametrize("pattern", ["[:alnum:]", "[[:nothing:]]", "a(", "(?P<a>b)(?P=c)"])
def test_a_wrong_pattern_is_named(pattern):
    with pytest.raises(guard.GuardError, match="mine is not valid"):
        patterns.checked_pattern(pattern, "mine")


def test_allowances_and_a_rules_conditions(policy_of, tmp_path):
    policy_of(r"""
    [[secrets.rules]]
    id = 'corp'
    pattern = '(corp)_(\d{6})'
    group = 2
    entropy = 1.5
    path_pattern = '\.txt$'
    [[allow.findings]]
    rules = ['corp']
    path_patterns = ['^docs/']
    line_patterns = ['sample']
    [[allow.findings]]
    stopwords = ['999']
    """)
    for path, text, count in [
        ("a.txt", "corp_123456 sample", 1),
        ("a.md", "corp_123456", 0),
        ("a.txt", "corp_111112", 0),
        ("a.txt", "corp_123999", 0),
        ("docs/a.txt", "corp_123456 sample", 0),
        ("docs/a.txt", "corp_123456", 1),
        ("docs/a.txt", f"{LEAK} sample", 1),
    ]:
        assert len(guard.scan_text(text, path, repo=tmp_path).findings) == count, (path, text)


def test_a_slow_pattern_is_stopped_and_named_in_any_thread(inside, monkeypatch):
    inside.write(".commit-guard.toml", "[[secrets.rules]]\nid = 'slow'\npattern = '(a|aa)+[bc]'")
    monkeypatch.setattr(patterns, "PATTERN_SECONDS", 0.05)
    with ThreadPoolExecutor() as pool, pytest.raises(guard.GuardError, match="'slow' ran for more"):
        pool.submit(guard.scan_text, "a" * 80).result()


def test_a_required_file_binds_the_repository_but_not_the_machine(inside):
    inside.write("../etc/config.toml", "[files]\nconflict_markers = true")
    required = inside.write(
        "../team.toml", "[files]\nconflict_markers = false\n[allow]\npaths = ['samples/']"
    )
    inside.write(".commit-guard.toml", "[allow]\npaths = ['*']")
    policy = load_policy(Folder("."), required=on_disk(required))
    assert (policy.files["conflict_markers"], policy.allow["paths"]) == (True, ["samples/"])
    with pytest.raises(guard.GuardError, match="does not exist"):
        load_policy(None, required=on_disk("missing.toml"))


def test_a_file_beside_the_repository_is_extended_in_a_linked_work_tree(inside):
    inside.write("../policy/base.toml", "[files]\nforbid = ['*.bak']")
    inside.write(".commit-guard.toml", 'extends = "../policy/base.toml"')
    inside.must("git add -A; git commit -qm Policy; git worktree add -q deep/er/task")
    assert trust.for_person("deep/er/task").files["forbid"] == ["*.bak"]
    assert trust.in_commit(Git("deep/er/task"), "HEAD").files["forbid"] == ["*.bak"]


def test_plain_toml_is_read_as_tomllib_reads_it():
    parts = [
        *"[]=,#\"'\n\n\n \t\\.\r",
        "[a]\n",
        "[b]\n",
        "a = ",
        "b=",
        "true",
        "false",
        "é",
        "\x7f",
    ]
    parts += [
        '"x"',
        "'y\\'",
        '""',
        "a = true\n",
        "c = ['x', \"#\",]\n",
        "d = [ # c\n'x'\n]",
        "\r\n",
    ]
    generator, plain = random.Random(0), 0
    for _ in range(30_000):
        text = "".join(generator.choices(parts, k=generator.randint(1, 6)))
        try:
            document = plain_toml._document(text.replace("\r\n", "\n"))
        except plain_toml._NotPlain:
            continue
        assert document == tomllib.loads(text), text
        plain += bool(document)
    assert plain > 500


def test_the_machines_policy_loosens_no_repository(inside):
    inside.write("../etc/config.toml", '[levels]\nsecrets = "block"')
    inside.write(".commit-guard.toml", "[allow]\ncomments = false")
    assert rules(guard.scan_text(f"{LEAK} # gitleaks" + ":allow")) == ["github-token"]


def test_a_rule_that_only_warns_hides_no_token(inside):
    inside.write(
        ".commit-guard.toml", "[[secrets.rules]]\nid = 'archive-not-read'\npattern = '=.+'"
    )
    assert rules(guard.scan_text(LEAK)) == ["github-token"]


def test_no_check_shows_a_token_in_a_files_name(inside):
    inside.write(".commit-guard.toml", "[files]\nforbid = ['*.txt']")
    findings = guard.scan_text("", f"{TOKEN}.txt").findings
    assert {finding.rule for finding in findings} == {"forbidden-path", "github-token"}
    assert {finding.path for finding in findings} == {"ghp_************.txt"}
