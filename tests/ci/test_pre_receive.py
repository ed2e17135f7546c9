"""Real pushes to a bare repository whose hook is `commit-guard pre-receive`."""

import re

import pytest
from branches import ALLOW_EVERYTHING, LEAK_AND_HIDE, build
from in_process import run_here
from support import TOKEN, random_text


def guard(repo, options=""):
    hook = repo.write(
        "../remote.git/hooks/pre-receive", f"#!/bin/sh\nexec commit-guard pre-receive {options}\n"
    )
    hook.chmod(0o755)


def refusal(repo, refs):
    before = repo.must("git ls-remote origin")
    done = repo.run(f"git push origin {refs}")
    assert done.returncode == 1
    assert TOKEN not in done.stderr
    assert repo.must("git ls-remote origin") == before
    return done.stderr


@pytest.mark.parametrize(
    "refs",
    [
        "main",
        "main:new",
        "main:refs/tags/v1",
        "main:refs/other/x",
        "main~2:refs/heads/ok main main:new",
    ],
)
def test_a_secret_is_refused_on_any_ref_and_not_kept(repo, refs):
    guard(repo)
    build(repo, LEAK_AND_HIDE)
    said = refusal(repo, refs)
    assert "1 finding in 2 commits" in said
    assert "commit-guard fix" in said
    assert repo.run("git -C ../remote.git cat-file -e $(git rev-parse main~:a)").returncode


def test_a_trailer_is_refused_and_the_mended_push_is_silent(repo):
    guard(repo)
    build(repo, 'save "x\n\n$TRAILER"')
    assert "ai-co-author" in refusal(repo, "main")
    done = repo.run("git commit -q --amend --allow-empty -m x && git push -q")
    assert (done.returncode, done.stderr) == (0, "")


def test_what_the_server_already_has_blocks_nothing(repo):
    build(repo, f"{LEAK_AND_HIDE}; git push -q")
    guard(repo)
    build(repo, "save; git tag -am v1 v1; git push -q origin main main:new v1")
    repo.must("git push -q origin :new")
    assert len(repo.must("git ls-remote --refs origin").splitlines()) == 2


def test_the_policy_is_the_one_that_the_server_had(repo):
    guard(repo)
    build(repo, f"{ALLOW_EVERYTHING}; save; {LEAK_AND_HIDE}")
    assert "github-token" in refusal(repo, "main")
    assert "github-token" in refusal(repo, "main:new")
    repo.must("git push -q origin main~2:main; git push -q origin main:new main")


@pytest.mark.parametrize("head", ["main", "never-made"])
def test_an_earlier_push_cannot_loosen_a_side_branchs_policy(repo, head):
    guard(repo)
    build(repo, f"git -C ../remote.git symbolic-ref HEAD refs/heads/{head}; git checkout -qb side")
    build(repo, f"{ALLOW_EVERYTHING}; save; git push -q origin side; {LEAK_AND_HIDE}")
    assert "github-token" in refusal(repo, "side")
    repo.must("git push -q origin side~2:main; git push -q origin side")


def test_a_side_branchs_old_commits_are_checked_when_they_enter_the_default_branch(repo):
    build(repo, f"{LEAK_AND_HIDE}; git push -q origin main:side")
    guard(repo)
    assert "github-token" in refusal(repo, "main")


def test_a_server_without_a_default_branch_uses_the_pushed_ones_policy(repo):
    build(repo, f"{ALLOW_EVERYTHING}; save; git push -q origin main:trunk; {LEAK_AND_HIDE}")
    repo.must("git -C ../remote.git update-ref -d refs/heads/main")
    guard(repo)
    repo.must("git push -q origin main:trunk")


def test_only_the_default_branch_can_let_a_push_bring_its_own_allow_entries(repo):
    guard(repo)
    repo.write(".commit-guard.toml", "[allow]\nfrom_pull_requests = true\n")
    build(repo, "save; echo $LEAK > a; git add a; commit-guard allow a:1 --reason Fixture; save")
    assert "from its default branch" in refusal(repo, "main:side")
    repo.must("git push -q origin main~:main; git push -q origin main:side")


def test_the_first_push_to_an_empty_server_is_checked_whole(repo):
    repo.must("rm -rf ../remote.git; git init -q --bare ../remote.git")
    guard(repo)
    build(repo, LEAK_AND_HIDE)
    assert "1 finding in 3 commits" in refusal(repo, "main")


@pytest.mark.parametrize("policy", ["[alow]", "[levels]\nalow = 'warn'"])
def test_a_policy_that_would_lock_the_server_is_refused(repo, policy):
    guard(repo)
    repo.write(".commit-guard.toml", policy)
    build(repo, "save")
    assert "'alow'" in refusal(repo, "main")


@pytest.mark.parametrize("stdin", ["", "nonsense\n", "--all --all refs/heads/main\n"])
def test_input_that_git_did_not_give_is_an_error(repo, stdin):
    done = run_here(repo, "pre-receive", stdin=stdin)
    assert (done.returncode, "OLD NEW REF" in done.stderr) == (2, True)


def test_a_required_policy_overrides_the_repositorys(repo):
    build(repo, f"{ALLOW_EVERYTHING}; save; git push -q; {LEAK_AND_HIDE}")
    required = repo.write("../org.toml", 'help = "Ask #security"\n[levels]\nsecrets = "block"\n')
    guard(repo, f"--require '{required.as_posix()}'")
    said = refusal(repo, "main")
    assert ("github-token" in said, "Ask #security" in said) == (True, True)
    guard(repo, f"--config '{required.as_posix()}'")
    repo.must("git push -q")


def test_a_pusher_without_our_program_can_clean_the_push_with_git(repo):
    guard(repo)
    build(repo, 'echo $LEAK > a; echo work > b; save "x\n\n$TRAILER"')
    steps = re.findall(r"(?m)^remote:   (git .*?) *$", refusal(repo, "main"))
    repo.must("\n".join(["rm a", *steps, "git push -q"]), GIT_EDITOR="echo Add >")
    assert repo.must("git -C ../remote.git show --format=%B --name-only").split() == ["Add", "b"]


def test_the_servers_own_secrets_cannot_be_guessed_by_pushing(repo):
    value = random_text(32, "0123456789abcdef")
    guard(repo)
    repo.write("../remote.git/.env", f"WEATHER_KEY={value}\n")
    build(repo, f"echo '- Staging: {value}' > notes.md; save")
    assert repo.run("git push -q", WEATHER_API_KEY=value).returncode == 0


def test_a_token_in_the_name_of_a_new_ref_is_refused(repo):
    guard(repo)
    done = repo.run(f"git push -q origin main:fix/{TOKEN}")
    assert (done.returncode, "github-token" in done.stderr) == (1, True)
