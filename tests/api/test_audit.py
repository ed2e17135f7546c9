"""`commit-guard audit`: the list of secrets to revoke."""

import json
import os
import re
import subprocess
import sys
from hashlib import sha1, sha256
from subprocess import PIPE

import pytest
from in_process import must_here, run_here
from support import PROJECT, TOKEN, Sandbox, github_token, random_text

import commit_guard as guard

SAVE = "git add -A; git commit -qm Work"
PASSWORD = f"{random_text(14)}9aZ"
HASH = sha256(TOKEN.encode()).hexdigest()[:20]


def secrets(repo, arguments=""):
    done = run_here(repo, f"audit {arguments} --format json")
    assert TOKEN not in done.stdout + done.stderr
    return [
        secret for clone in json.loads(done.stdout)["repositories"] for secret in clone["secrets"]
    ]


@pytest.fixture(scope="module")
def fleet(tmp_path_factory):
    """A clone, a mirror of its remote, a clean clone, a linked work tree and two broken clones."""
    box = Sandbox(tmp_path_factory.mktemp("fleet")).new_repository()
    box.must(f"""
    echo $LEAK >a.env; git add -A
    git commit -qm Deploy -m "$TRAILER" --author 'Pat <pat@example.org>' --date 2024-03-05T12:00Z
    git push -q origin main main:release; git mv a.env src/b.env; {SAVE}
    echo K={github_token(1)} >old.env; {SAVE}; git rm -q old.env; {SAVE}; git push -q
    commit-guard baseline; {SAVE}; git push -q
    git init -q ../fleet; cd ../fleet; mkdir -p team/empty/.git
    git clone -q ../remote.git team/app; git clone -q --mirror ../remote.git mirror.git
    git init -q clean; git -C team/app worktree add -q ../../linked
    git clone -q --depth 1 file://$PWD/mirror.git shallow
    mv .git ../.git; cd team/app; echo K={github_token(2)} >new.env; {SAVE}
    """)
    box.cwd = box.root
    return box


def test_each_secret_has_its_origin_and_reach(fleet):
    in_tree, gone, unpushed = secrets(fleet, "fleet/team/app")
    facts = [(each["pushed"], each["in_tree"], each["state"]) for each in (in_tree, gone, unpushed)]
    assert facts == [(True, True, "open"), (True, False, "open"), (False, True, "open")]
    first = in_tree["first"]
    assert (first["author"], first["date"][:10]) == ("Pat <pat@example.org>", "2024-03-05")
    assert (first["path"], first["line"], in_tree["place_in_tree"]) == ("a.env", 1, "src/b.env:1")
    assert "refs/remotes/origin/release" in set(in_tree["refs"]) - set(gone["refs"])
    assert unpushed["refs"] == ["refs/heads/main"]
    assert (in_tree["fingerprint"], "Developer settings" in gone["remedy"]) == (HASH, True)


def test_a_broken_clone_is_named_and_hides_nothing(fleet):
    done = run_here(fleet, "audit fleet missing --format json")
    report = json.loads(done.stdout)
    assert (done.returncode, report["version"]) == (2, guard.__version__)
    broken = sorted(error["path"].rpartition("/")[2] for error in report["errors"])
    assert broken == ["empty", "missing", "shallow"]
    assert "git fetch --unshallow" in done.stderr
    clones = {clone["path"].rpartition("/")[2]: clone for clone in report["repositories"]}
    assert (sorted(clones), clones["app"]["ai_credits"]) == (["app", "clean", "mirror.git"], 1)
    mirrored = clones["mirror.git"]["secrets"][0]
    assert (mirrored["pushed"], mirrored["place_in_tree"]) == (True, "src/b.env:1")
    assert mirrored["also_in"] == [clones["app"]["path"]]


def test_the_text_lists_a_shared_value_once(fleet):
    done = run_here(fleet, "audit fleet/mirror.git fleet/team/app")
    assert (done.returncode, done.stdout.count(HASH)) == (1, 1)
    assert f"{HASH}  github-token  shared by 2 repositories" in done.stdout
    assert "3 open secrets in " in done.stdout
    assert "ai-co-author" not in done.stdout


def test_revoking_closes_the_item_in_every_clone_and_allows_nothing(inside):
    inside.must(f"echo $LEAK >a.env; {SAVE}; git rm -q a.env; {SAVE}; git push -q")
    for mistake in (f"{HASH}", f"{'0' * 20} --reason x", f"{HASH} --reason {TOKEN}"):
        assert run_here(inside, f"audit --revoked {mistake}").returncode == 2
    must_here(inside, f"audit --revoked {HASH} --reason SEC-12")
    assert [each["state"] for each in secrets(inside, ". ../remote.git")] == ["revoked"] * 2
    inside.must("git commit -qm Revoked; git push -q")
    assert f"revoked  {HASH}  github-token  a.env:1  (SEC-12)" in must_here(
        inside, "audit ../remote.git"
    )
    inside.must("echo $LEAK >again.env; git add -A")
    assert guard.check_staged().findings


def test_no_hash_of_an_unpushed_password_is_reported_or_stored(inside):
    inside.must(f"echo DB_PASSWORD={PASSWORD} >a.env; echo $LEAK >b.env; {SAVE}")
    token, password = secrets(inside)
    assert sha256(PASSWORD.encode()).hexdigest()[:20] not in json.dumps(password)
    must_here(inside, f"audit --revoked {password['fingerprint']} --revoked {HASH} --reason Dead")
    assert [each["state"] for each in secrets(inside)] == ["revoked"] * 2
    assert inside.must("git status --short") == ""
    names = inside.must("ls .git/commit-guard/revoked").split()
    assert names == sorted([token["local_id"], password["local_id"]])


def test_a_local_id_can_be_allowed(inside):
    inside.must(f"echo DB_PASSWORD={PASSWORD} >a.env; {SAVE}; git rm -q a.env; {SAVE}")
    must_here(inside, f"allow {secrets(inside)[0]['fingerprint']}")
    assert [each["state"] for each in secrets(inside)] == ["allowed"]


def test_a_password_in_use_is_revoked_for_the_team_by_either_name(inside):
    inside.must(f"echo DB_PASSWORD={PASSWORD} >a.env; {SAVE}; git push -q")
    digest = secrets(inside)[0]["fingerprint"]
    inside.must("cp a.env .env; echo .env >.git/info/exclude")
    (in_mirror,) = secrets(inside, "../remote.git")
    assert (in_mirror["in_use"], in_mirror["fingerprint"] == digest) == (True, False)
    assert run_here(inside, f"allow {in_mirror['fingerprint']}").returncode == 2
    must_here(inside, f"audit --revoked {digest} --reason Dead")
    assert digest not in inside.must("git commit -qm Revoked; git push -q; rm .env; git log -p")
    assert [each["state"] for each in secrets(inside, "../remote.git")] == ["revoked"]


def test_only_a_verdict_makes_a_secret_allowed(inside):
    tokens = [github_token(number) for number in range(4)]
    entries = [
        {"type": "x", "hashed_secret": sha1(token.encode()).hexdigest()} | verdict
        for token, verdict in zip(tokens, [{"is_secret": False}, {}], strict=False)
    ]
    inside.write(".secrets.baseline", json.dumps({"results": {"a.env": entries}}))
    inside.write(".commit-guard.toml", '[allow]\npaths = ["tests/"]\n')
    inside.write("a.env", f"A={tokens[0]}\nB={tokens[1]}\nC={tokens[2]}\n")
    inside.write("tests/a.env", f"C={tokens[2]}\nD={tokens[3]}\n")
    inside.must(SAVE)
    (clone,) = guard.audit().repositories
    states = {s.first.place: s.state for s in clone.secrets if s.rule == "github-token"}
    assert states == {
        "a.env:1": "allowed",
        "a.env:2": "open",
        "a.env:3": "open",
        "tests/a.env:2": "allowed",
    }


def test_a_value_that_is_still_in_use_comes_first(inside):
    plain = random_text(32, "0123456789abcdef")
    inside.must(f"""
    echo K={github_token(1)} >a; {SAVE}; git push -q; echo $LEAK >b; echo 'See {plain}' >c; {SAVE}
    printf '%s\\n' $LEAK WEATHER_KEY={plain} >.env; echo .env >.git/info/exclude
    """)
    found = secrets(inside)
    assert [(each["rule"], each["in_use"]) for each in found] == [
        ("github-token", True),
        ("known-secret", True),
        ("github-token", False),
    ]
    assert (found[0]["fingerprint"], "WEATHER_KEY" in found[1]["remedy"]) == (HASH, True)
    assert [each["in_use"] for each in secrets(inside, "../remote.git")] == [False]
    inside.write(".env", f"OLD_TOKEN={github_token(1)}")
    assert secrets(inside, ". ../remote.git")[0]["in_use"]
    for private in (plain, sha256(plain.encode()).hexdigest()[:20]):
        assert private not in json.dumps(found)


def test_messages_tags_and_fetched_tags_are_traced(inside):
    inside.must(f"""
    git tag -am "$LEAK" v1; git checkout -q --detach
    git commit -q --allow-empty -m K={github_token(1)}; git tag v2; git push -q --tags
    git clone -q ../remote.git ../fresh
    """)
    found = {each["first"]["part"]: each for each in secrets(inside, "../fresh")}
    assert {part: (each["refs"], each["pushed"]) for part, each in found.items()} == {
        "message of tag v1": (["refs/tags/v1"], True),
        "commit message": (["refs/tags/v2"], True),
    }
    assert found["message of tag v1"]["first"]["author"] == "Dev <dev@example.org>"


def test_a_folder_without_a_clone_is_an_error(box):
    done = run_here(box, "audit")
    assert (done.returncode, "there is no clone" in done.stderr) == (2, True)


def test_check_all_says_who_added_a_secret_and_where_to_revoke_it(fleet):
    fleet.cwd = fleet.root / "fleet/mirror.git"
    first, gone = (
        finding
        for finding in json.loads(run_here(fleet, "check --all --format json").stdout)["findings"]
        if finding["kind"] == "secret"
    )
    fleet.cwd = fleet.root
    assert (first["author"], first["date"][:10]) == ("Pat <pat@example.org>", "2024-03-05")
    assert "no longer in the tree" in gone["remedy"]
    assert "Developer settings" in gone["remedy"]


def test_a_folder_in_a_clone_stands_for_that_clone(fleet):
    assert len(secrets(fleet, "fleet/team/app/src")) == 3


def test_a_known_value_is_allowed_by_its_name_and_never_by_a_hash(inside):
    value = random_text(32, "0123456789abcdef")
    inside.must(f"echo .env >.gitignore; echo DEMO_KEY={value} >.env; echo {value} >a; git add .")
    refused = run_here(inside, "allow a:1")
    assert (refused.returncode, (inside.cwd / ".commit-guard").exists()) == (2, False)
    (setting,) = set(
        re.findall("not_secret = .*", refused.stderr + run_here(inside, "check").stdout)
    )
    inside.write(".commit-guard.toml", f"[secrets]\n{setting}\n")
    must_here(inside, "check")


@pytest.mark.slow
@pytest.mark.parametrize("rewrites", [True, False])
def test_the_incident_page_can_be_followed(repo, rewrites):
    page = (PROJECT / "docs/incident.md").read_text()
    revoke, find, clean, prove, record = re.findall(r"(?ms)^```sh\n(.*?)^```", page)
    repo.must(f"echo $LEAK >a.env; {SAVE}; git rm -q a.env; {SAVE}; git push -q")
    repo.env |= {"URL": (repo.root / "remote.git").as_uri(), "FINGERPRINT": HASH}
    assert "shared by 2 repositories" in repo.run(revoke + find).stdout
    if rewrites:
        repo.must(clean)
    assert repo.run(prove).returncode == (0 if rewrites else 1)
    assert (HASH in (repo.root / "audit.html").read_text()) != rewrites
    if not rewrites:
        assert "no open secret (1 revoked)" in repo.must(record)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a terminal")
def test_clones_side_by_side_agree_and_show_progress_on_a_terminal(fleet):
    import termios

    paths = ["fleet/mirror.git", "fleet/team/app", "repo", "remote.git"]
    ours, theirs = os.openpty()
    termios.tcsetwinsize(theirs, (24, 200))
    command = [sys.executable, "-m", "commit_guard", "audit", "--format=json", *paths]
    done = subprocess.run(command, cwd=fleet.cwd, env=fleet.env, stdout=PIPE, stderr=theirs)
    assert re.search("0/4|1 of 4", os.read(ours, 4096).decode(errors="replace"))
    os.close(theirs)
    os.close(ours)
    shared = json.loads(done.stdout)["repositories"][0]["secrets"][0]
    assert (shared["fingerprint"], len(shared["also_in"])) == (HASH, 3)


@pytest.mark.parametrize("name", ["text", "json", "html"])
def test_a_saved_report_passes_our_own_scan(fleet, name):
    assert run_here(fleet, f"audit repo --format {name} --output audit.{name}").returncode == 1
    assert HASH in (fleet.cwd / f"audit.{name}").read_text()
    must_here(fleet, f"scan audit.{name}")
