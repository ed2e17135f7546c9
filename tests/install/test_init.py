"""`commit-guard init`, in scratch repositories."""

import json
import re
from hashlib import sha256

import pytest
from branches import build, commit_of
from in_process import must_here, run_here
from support import LEAK, TOKEN, github_token, random_text

from commit_guard import scan_text
from commit_guard.core import edits
from commit_guard.core.errors import GuardError
from commit_guard.core.policy import Folder
from commit_guard.install.adoption import adopt, gitleaks, not_carried_over

SNAPSHOT = "git status --short; find . ~ -type f -not -name index -exec cksum {} + | sort"
ACME = "[extend]\nuseDefault = true\n[[rules]]\nid = 'acme'\nregex = 'acme_[[:alnum:]]{12}'\n"
ACME_KEY = "acme_" + random_text(12)


@pytest.fixture
def adopted(inside):
    """Adopts in this process, with no hooks, and returns what is printed."""
    return lambda: "\n".join(adopt(".", warn=False, dry_run=False))


def rules_for(repo, text, path="a"):
    return [finding.rule for finding in scan_text(text, path, repo=repo.cwd).findings]


@pytest.mark.slow
def test_one_command_gives_a_clean_audit_and_a_live_guard_and_can_be_repeated(repo):
    build(repo, 'mkdir ~/.claude; echo $LEAK > old; save "x\n\n$TRAILER"; git push -q')
    before = repo.must(SNAPSHOT)
    assert "would list 2 findings" in must_here(repo, "init --dry-run")
    assert repo.must(SNAPSHOT) == before
    repo.must("cd src; commit-guard init; git commit -qm Adopt; commit-guard check --all")
    assert "commit" in (repo.home / ".claude/settings.json").read_text()
    repo.write("new", github_token(1))
    assert repo.run("git add new; git commit -qm New").returncode != 0
    before = repo.must(f"COMMIT_GUARD_SKIP=1 git commit -qm New; {SNAPSHOT}")
    repo.must("commit-guard init")
    assert repo.must(SNAPSHOT) == before
    assert repo.places("check --all") == [("new", 1)]


def test_the_new_policy_keeps_the_default_levels(repo, adopted):
    adopted()
    repo.write(
        "a.json", f"version https://git-lfs.github.com/spec/v1\noid sha256:{'a' * 64}\nsize 9\n"
    )
    repo.must("git add a.json")
    assert "lfs-not-read" in must_here(repo, "check")


def test_warn_blocks_nothing(repo):
    told = build(repo, 'commit-guard init --warn; echo $LEAK > a; save "x\n\n$TRAILER" 2>&1')
    assert ("github-token" in told, "ai-co-author" in told) == (True, True)


@pytest.mark.parametrize(
    "policy",
    [
        None,
        "\ufeff# Ours\r\n[allow]\r\ncomments = false",
        "extends = 'team.toml' # ours\n",
        "extends = [\n  'team.toml',\n]\n",
    ],
    ids=["new", "windows", "extends one", "extends a list"],
)
def test_a_config_is_carried_into_any_policy_and_again_once_it_changes(repo, adopted, policy):
    repo.write("team.toml", "")
    if policy:
        repo.write(".commit-guard.toml", policy)
    repo.write(".gitleaks.toml", ACME)
    assert not_carried_over(str(repo.cwd)) == [".gitleaks.toml"]
    adopted()
    assert (rules_for(repo, ACME_KEY), not_carried_over(str(repo.cwd))) == (["acme"], [])
    repo.write(".gitleaks.toml", f"{ACME}[allowlist]\nstopwords = '{ACME_KEY[-5:]}'\n")
    assert not_carried_over(str(repo.cwd)) == [".gitleaks.toml"]
    adopted()
    assert rules_for(repo, ACME_KEY) == []


def test_extended_files_and_disabled_rules(repo, adopted):
    repo.write("base.toml", f"{ACME}[[rules]]\nid = 'other'\nregex = 'other_.+'\n")
    repo.write(
        ".gitleaks.toml",
        "[extend]\npath = 'base.toml'\ndisabledRules = ['other', 'github-pat', 'okta-token']\n"
        "[[rules]]\nid = 'acme'\npath = 'ini$'\n",
    )
    assert "what 'okta-token' allows" in adopted()
    text = f"{ACME_KEY}\nother_x\n{LEAK}"
    assert (rules_for(repo, text, "a.ini"), rules_for(repo, text)) == (["acme"], [])


@pytest.mark.parametrize(
    ("config", "told"),
    [
        ("[[rules]]{n}id = 'a'{n}regex = '('", "pattern of rule 'a' is not valid"),
        ("[[rules]]{n}id = 'a'{n}regex = 'a'{n}[[rules.required]]{n}id = 'b'", "near other"),
        ("[allowlist]{n}files = ['a']", "'files' in an allow list"),
        ("[allowlist]{n}condition = 'AND'{n}paths = ['a']{n}regexes = ['(']", "pattern (:"),
        ("[extend]{n}path = 'gone.toml'", "gone.toml"),
    ],
)
def test_what_is_not_carried_over_is_listed_and_loosens_nothing(tmp_path, config, told):
    (tmp_path / ".gitleaks.toml").write_text(config.format(n="\n"))
    translation = gitleaks.translate(Folder(str(tmp_path)))
    assert (translation.is_empty(), told in "\n".join(translation.left)) == (True, True)


@pytest.mark.parametrize(
    ("path", "content"),
    [(".gitleaks.toml", "[[rules"), (".gitleaks.toml", "rules = [1]"), (".secrets.baseline", "[]")],
)
def test_a_broken_file_is_named_and_nothing_is_written(repo, adopted, path, content):
    repo.write(path, content)
    with pytest.raises(GuardError, match=path):
        adopted()
    assert repo.must("git status --short") == f"?? {path}\n"


def test_after_adoption_the_baseline_takes_only_what_gitleaks_ignores(repo, adopted):
    adopted()
    for number, path in enumerate("abcd"):
        build(repo, f"echo {github_token(number)} > {path}; save")
    build(repo, f"git push -q; echo {github_token(9)} > unpushed; save")
    entries = [f"{commit_of(repo, 'HEAD~4')}:a:github-pat:1", "b:github-pat:1", "c:jwt:1"]
    repo.write(
        ".gitleaksignore", "\r\n".join(["# Ours", *entries, "unpushed:github-pat:1", "src/*"])
    )
    assert "line 6, which is no fingerprint" in adopted()
    assert repo.places("check --all") == [("c", 1), ("d", 1), ("unpushed", 1)]
    assert rules_for(repo, github_token(1)) == ["github-token"]


def test_the_values_that_betterleaks_ignores_are_allowed(repo, adopted):
    repo.write(".betterleaksignore", f"{sha256(TOKEN.encode()).hexdigest()}\n")
    assert not_carried_over(".") == [".betterleaksignore"]
    adopted()
    assert (rules_for(repo, TOKEN), not_carried_over(".")) == ([], [])


def test_it_names_the_secrets_apart_from_credit_and_baselines_no_unpushed_one(repo, adopted):
    build(repo, 'echo $LEAK > a; save "x\n\n$TRAILER"; git push -q')
    build(repo, f"git checkout -qb side; echo {github_token(2)} > c; save; rm c; save")
    build(repo, f"git checkout -q main; echo {github_token(1)} > b; save")
    told = adopted()
    assert "the history holds 1 secret (1 github-token) and 1 AI credit" in told
    assert "commit-guard audit" in told
    assert sorted(repo.places("check --all")) == [("b", 1), ("c", 1)]
    advice = re.search("no remote has hold 2 secrets.*: (.*)", told)[1]
    build(repo, f"rm b; save; {advice}")
    assert repo.places("check --all") == []


@pytest.mark.parametrize("writes", range(4))
def test_a_second_run_finishes_what_a_failed_one_began(repo, adopted, monkeypatch, writes):
    repo.write(".gitleaks.toml", ACME)
    build(repo, "echo $LEAK > a; save; git push -q")
    write, countdown = edits.write, iter(range(writes, -9, -1))

    def write_until_the_disk_is_full(*arguments):
        if next(countdown) == 0:
            raise GuardError("the disk is full")
        write(*arguments)

    if writes < 3:
        monkeypatch.setattr(edits, "write", write_until_the_disk_is_full)
    else:
        repo.write(".git/index.lock", "")
    with pytest.raises(GuardError):
        adopted()
    repo.must("rm -f .git/index.lock")
    adopted()
    staged = [".commit-guard.toml", ".commit-guard/baseline", ".commit-guard/from-gitleaks.toml"]
    assert repo.must("git status --short").splitlines() == [f"A  {path}" for path in staged]
    assert (repo.places("check --all"), rules_for(repo, ACME_KEY)) == ([], ["acme"])


@pytest.mark.slow
def test_a_real_baseline_of_detect_secrets_keeps_its_exclusions(repo, adopted):
    options = "--exclude-files '^fixtures/' --exclude-lines sample --exclude-secrets ^ghp_0"
    build(repo, "echo $LEAK > a; save; git push -q")
    build(repo, f"detect-secrets scan -n {options} > .secrets.baseline; save")
    adopted()
    must_here(repo, "scan .")
    for path, start in {"fixtures/b": "", "c": "sample ", "d": ""}.items():
        repo.write(path, start + github_token(path))
    assert repo.places("scan .") == [("d", 1)]


def test_an_old_baseline_of_detect_secrets(repo, adopted):
    repo.write("ours.py", "open('ran', 'w')")
    repo.write("words", f"ab\n{TOKEN[9:15].upper()}\n")
    settings = {
        "exclude": {"files": "lock$", "lines": None},
        "word_list": {"file": "words", "hash": ""},
    }
    settings |= {"version": "0.14.3", "results": {}, "custom_plugin_paths": ["ours.py"]}
    repo.write(".secrets.baseline", json.dumps(settings))
    assert "the plugin ours.py" in adopted()
    assert not (repo.cwd / "ran").exists()
    assert rules_for(repo, TOKEN) == rules_for(repo, github_token(1), "a.lock") == []
    assert rules_for(repo, github_token(1)) == ["github-token"]


def test_what_one_rule_allows_hides_nothing_from_another(repo, adopted):
    broad = "[[rules]]\nid = 'any'\nregex = 'KEY=(.+)'\nallowlist = {paths = ['^docs/']}\n"
    repo.write(".gitleaks.toml", broad + ACME.partition("true\n")[2])
    adopted()
    text = f"KEY=plain\nKEY={ACME_KEY}\nKEY={TOKEN}"
    assert rules_for(repo, text, "docs/a") == ["acme", "github-token"]


def test_a_baseline_that_is_not_json_is_named_with_its_line(repo):
    repo.write(".secrets.baseline", '{\n"results": {},\n}')
    done = run_here(repo, "init")
    assert (done.returncode, ".secrets.baseline" in done.stderr) == (2, True)
    assert "line " in done.stderr


def test_the_advice_cleans_a_project_that_has_no_remote_yet(repo, adopted):
    build(repo, "rm -rf .git; git init -q; echo $LEAK > a; save")
    advice = re.search("no remote has hold 1 secret.*: (.*)", adopted())[1]
    build(repo, f"rm a; save; {advice}")
    assert TOKEN not in repo.must("git log -p --all")
