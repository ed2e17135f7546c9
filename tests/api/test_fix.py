"""`commit-guard fix`, on real repositories."""

import base64
import hashlib
import shutil

import pytest
from branches import build
from support import AI_TRAILER, HUMAN_TRAILER, LEAK, TOKEN, random_text

from commit_guard import GuardError, fix_commits
from commit_guard.api.fix.records import cleaned_message
from commit_guard.checks import run_checks
from commit_guard.core.change import Change
from commit_guard.core.policy import Policy

CREDITED = 'save "Add it\n\n$TRAILER"'
AI = "Claude <noreply@anthropic.com>"
PAT = "Pat Example <pat@example.org>"
FOOTER = "🤖 Generated with [Claude Code](https://claude.com/claude-code)"
STATE = "git rev-parse HEAD; git status --short; git count-objects"
MESSAGES = {
    f"Add it\n\n{FOOTER}\n\n{AI_TRAILER}\n": "Add it\n",
    f"Add it\n\n{FOOTER}\n\n{HUMAN_TRAILER}\n{AI_TRAILER}\n": f"Add it\n\n{HUMAN_TRAILER}\n",
    f"Add it\r\n\r\n{AI_TRAILER}\r\n{HUMAN_TRAILER}\r\n": f"Add it\r\n\r\n{HUMAN_TRAILER}\n",
    f"Add it\\n\\n{AI_TRAILER}\n": "Add it\n",
    f"Add it {AI_TRAILER}\n": "Add it\n",
    f"Add it {FOOTER}\n": "Add it\n",
    f"Add it\n\nCo-authored-by: {PAT}, {AI}\n": f"Add it\n\nCo-authored-by: {PAT}\n",
    f"Add it\n\nCo-authored-by: {AI} and {PAT}\n": f"Add it\n\nCo-authored-by: {PAT}\n",
    "Add it\n\nCo-authored-by: Claude\n <noreply@anthropic.com>\nRefs: 7\n": "Add it\n\nRefs: 7\n",
    f"Add it\n\n\n# Use {LEAK} here\n": "Add it\n\n\n# Use GITHUB_TOKEN=***REMOVED*** here\n",
}


@pytest.mark.parametrize(("message", "expected"), MESSAGES.items(), ids=range(len(MESSAGES)))
def test_a_message_loses_its_findings_and_nothing_else(message, expected):
    findings = run_checks([Change(message=message)], Policy()).findings
    assert cleaned_message(message, findings, Policy()) == expected


def steps_after(heading, output):
    lines = output.partition(heading)[2].split("\n")[1:]
    ends = next(at for at, line in enumerate(lines) if not line.startswith("  "))
    return "\n".join(lines[:ends])


def test_a_dry_run_changes_nothing_and_the_undo_passes_the_gate(repo):
    build(repo, f"{CREDITED}; echo $LEAK > a; save; echo > a; save; commit-guard install git")
    repo.must("echo staged > b; git add b; echo edited >> README.md")
    before = repo.must(STATE)
    assert "Would take 2 findings" in repo.must("commit-guard fix --dry-run")
    assert repo.must(STATE) == before
    told = repo.must("commit-guard fix")
    assert TOKEN not in told
    assert repo.must("git show HEAD~:a") == "GITHUB_TOKEN=***REMOVED***\n"
    assert repo.must("git status --short") == " M README.md\nA  b\n"
    repo.must(steps_after("To undo", told))
    assert repo.must("git rev-parse HEAD") in before


def test_a_secret_in_the_tip_is_for_the_user_to_fix(repo):
    build(repo, f"echo $LEAK > a; save; git mv a b; {CREDITED}")
    done = repo.run("commit-guard fix")
    assert (done.returncode, "still has it, at b:1" in done.stdout) == (1, True)
    assert "anthropic" not in repo.must("git log")
    build(repo, "echo mended > b; save; commit-guard fix")
    assert TOKEN not in repo.must("git log -p")


def test_pushed_commits_need_a_base_and_mains_commits_are_never_touched(repo):
    build(repo, f"{CREDITED}; git push -q; git checkout -qb work; git branch -f main main~")
    build(repo, f"git branch -u origin/main main; {CREDITED}; git push -qu origin work")
    assert "Nothing to clean in the 0 commits" in repo.must("commit-guard fix")
    assert "Took 1 finding" in repo.must("commit-guard fix --base main")
    assert repo.must("git rev-parse HEAD~") == repo.must("git rev-parse origin/main")


def test_a_file_that_cannot_be_edited_keeps_its_earlier_version(repo):
    repo.write(".commit-guard.toml", '[files]\nforbid = ["*.env"]\n')
    build(repo, r"printf 'one\0' > src/data; save; printf 'a\0%s\0' $LEAK > src/data; save")
    build(repo, "mkdir deploy; echo 1 > deploy/a.env; save; echo 2 > deploy/a.env; save")
    build(repo, "rm -r deploy; echo two > src/data; save; commit-guard fix")
    assert repo.must("git show HEAD~:src/data") == "one\0"
    assert "deploy" not in repo.must("git log --stat; git ls-tree HEAD~")


def test_a_file_that_is_named_after_the_secret_goes_too(repo):
    told = build(repo, "echo $LEAK > $TOKEN; save; rm $TOKEN; save; commit-guard fix")
    assert TOKEN not in told + repo.must("git log -p")


def test_a_value_that_the_tip_allows_by_a_comment_stays_there(repo):
    build(repo, "echo $LEAK > a; save; echo $LEAK '# gitleaks'':allow' > a; save; commit-guard fix")
    assert (TOKEN in repo.must("git show HEAD:a"), TOKEN in repo.must("git show HEAD~")) == (
        True,
        False,
    )


def test_tags_and_other_branches_are_named_and_can_follow(repo):
    build(repo, f'{CREDITED}; git branch side; git tag -a v1 -m "One\n\n$TRAILER"; save')
    repo.must(steps_after("Other refs", repo.must("commit-guard fix")))
    assert len(set(repo.must("git rev-parse HEAD~ side v1^{}").split())) == 1
    assert repo.must("git tag -l --format='%(contents)' v1").strip() == "One"


def test_a_tag_of_a_blob_is_cleaned_together_with_a_branch(repo):
    build(repo, 'echo $LEAK > a; save; echo > a; save; git tag -a key -m "$LEAK" HEAD:a')
    repo.must("commit-guard fix HEAD key")
    assert TOKEN not in repo.must("git log -p; git cat-file tag key")


def test_an_ai_identity_is_not_replaced_by_another(repo):
    repo.must("git config user.name Claude; git config user.email noreply@anthropic.com")
    build(repo, "save")
    done = repo.run("commit-guard fix")
    assert (done.returncode, "user.name" in done.stdout) == (1, True)


@pytest.mark.skipif(not shutil.which("ssh-keygen"), reason="ssh-keygen is not on PATH")
def test_signed_commits_are_signed_again_or_said_not_to_be(repo):
    repo.must(
        "ssh-keygen -qt ed25519 -N '' -f ~/key; echo \"* $(cat ~/key.pub)\" > ~/signers\n"
        "git config gpg.format ssh; git config user.signingKey ~/key\n"
        "git config gpg.ssh.allowedSignersFile ~/signers; git config commit.gpgSign true"
    )
    build(repo, f"{CREDITED}; GIT_COMMITTER_EMAIL=pat@example.org save; git branch copy")
    told = repo.must("commit-guard fix")
    assert ("Signed 1 commit" in told, "Dropped 1 signature" in told) == (True, True)
    assert repo.must("git log -2 --format=%G?") == "N\nG\n"
    assert "signing did not work" in repo.must("rm ~/key; commit-guard fix copy")


@pytest.mark.parametrize(
    ("before", "arguments", "cause"),
    [
        ("mkdir .git/rebase-merge", "", "Finish or abort"),
        ("true", "--base nowhere", "was not found"),
        ("true", "origin/main", "does not name one branch"),
        ("touch .git/refs/heads/main.lock", "", "main.lock"),
    ],
)
def test_what_stops_it_is_named_and_moves_nothing(repo, before, arguments, cause):
    head = build(repo, f"{CREDITED}; {before}; git rev-parse HEAD")
    done = repo.run(f"commit-guard fix {arguments}")
    assert (done.returncode, cause in done.stderr) == (2, True)
    assert repo.must("git rev-parse HEAD") == head


HEX = random_text(32, "0123456789abcdef")


@pytest.mark.parametrize("value", [HEX, "Qz7" + "vRk2#pw"], ids=["long", "short"])
def test_every_copy_of_a_secret_goes_with_it(inside, value):
    encoded = base64.b64encode(f"ab{value}".encode()).decode()
    build(inside, f"echo 'uses {value}' > NOTES.md; save; echo {encoded} > NOTES.md; save")
    build(inside, f"echo 'DB_PASSWORD=\"{value}\"' > prod.env; save; rm prod.env")
    build(inside, f"save 'Drop {value}'; git tag -am 'Was {value}' v1")
    head = inside.must("git rev-parse HEAD")
    remaining = fix_commits(refs=["HEAD"]).remaining.findings
    assert "still has it, at NOTES.md:1" in remaining[0].remedy
    assert inside.must("git rev-parse HEAD") == head
    build(inside, "echo none > NOTES.md; save; git tag -fam 'Was '" + f"'{value}' v1")
    assert fix_commits(refs=["HEAD", "v1"]).remaining.findings == []
    history = inside.must("git log -p; git cat-file tag v1")
    assert (value in history, encoded[4:-4] in history) == (False, False)


def test_a_plain_word_is_replaced_only_where_it_is_a_password(inside):
    build(inside, "echo 'Our sunflower logo' > README.md; save")
    build(inside, "echo url=postgres://app:sunflower@db.acme.io/x > a; save; rm a; save")
    assert fix_commits().remaining.findings == []
    assert "sunflower" in inside.must("git show HEAD~:README.md")


def test_a_known_value_is_taken_out_and_has_no_fingerprint(inside):
    build(inside, f"echo .env > .gitignore; echo WEATHER_KEY={HEX} > .env")
    build(inside, f"echo 'go({HEX})' > a; save; git mv a b; save; rm b; save 'Was {HEX}'")
    fixed = fix_commits()
    assert {(it.rule, it.fingerprint) for it in fixed.cleaned} == {("known-secret", None)}
    assert HEX not in inside.must("git log -p")


def test_a_stored_baseline_hides_no_secret_and_loses_its_hash(inside):
    digest = hashlib.sha256(TOKEN.encode()).hexdigest()[:20]
    commit = build(inside, "echo $LEAK > a; save; git rev-parse HEAD").strip()
    entries = f"{commit}  a:1  github-token\nfiles/{digest}  a:1  github-token\n"
    inside.write(".commit-guard/baseline", f"# Ours\n{entries}")
    build(inside, "save; rm a; save")
    assert "commit-guard baseline" in fix_commits().remaining.findings[0].remedy
    build(inside, "commit-guard baseline; save")
    assert fix_commits().remaining.findings == []
    history = inside.must("git log -p")
    assert (TOKEN in history, digest in history, "# Ours" in history) == (False, False, True)


@pytest.mark.parametrize(
    "operation",
    [
        "git checkout -q --detach main~; git merge -q --no-commit --no-ff work",
        "git checkout -q work; GIT_SEQUENCE_EDITOR='sed -i 1s/pick/edit/' git rebase -qi HEAD~",
    ],
)
def test_no_branch_moves_under_an_operation_in_another_work_tree(inside, operation):
    build(inside, f"save; git checkout -qb work; echo 1 > f; {CREDITED}; echo 2 > f; save")
    build(inside, f"git checkout -q main; git worktree add -qd ../other; cd ../other; {operation}")
    with pytest.raises(GuardError, match=r"in progress in .*other"):
        fix_commits(refs=["work"])
    build(inside, CREDITED)
    assert len(fix_commits().moves) == 1  # that operation knows nothing of this commit


@pytest.mark.parametrize("ref", ["v1", "lower"])
def test_the_ref_that_still_holds_a_secret_is_named_with_a_way_on(repo, ref):
    build(repo, "git checkout -qb lower; echo $LEAK > a; save; git tag v1")
    build(repo, "git checkout -qb upper; rm a; save")
    told = repo.run(f"commit-guard fix upper {ref}").stdout
    assert f"{ref} still has it, at a:1" in told
    first, again = (line for line in told.splitlines() if line.startswith(" " * 6))
    build(repo, f"{first}; rm -f a; save; {again}")
    assert TOKEN not in repo.must("git log -p upper")


def test_notes_can_be_cleaned(inside):
    inside.must('git notes add -m "$LEAK"; git notes add -fm Reviewed')
    assert fix_commits(refs=["refs/notes/commits"]).remaining.findings == []
    assert TOKEN not in inside.must("git log -p refs/notes/commits")


def test_root_cleans_pushed_commits_and_names_the_remote_branches(repo):
    build(repo, "git checkout -q --orphan new; echo $LEAK > a; save; rm a; save")
    build(repo, "git push -q origin new new:release")
    assert "hold the old commits: origin/new, origin/release" in repo.must(
        "commit-guard fix --root"
    )
    assert TOKEN not in repo.must("git log -p")


def test_credit_becomes_the_disclosure_that_the_policy_requires(inside):
    inside.write(".commit-guard.toml", '[message]\nrequire_from_agents = "Generated-by"')
    build(inside, CREDITED)
    assert fix_commits().remaining.findings == []
    assert inside.must("git log -1 --format=%B").split("\n")[2] == "Generated-by: Claude Opus 4.5"


@pytest.mark.parametrize("is_kept", [False, True])
def test_an_exempt_copy_goes_too_unless_the_last_commit_keeps_one(repo, is_kept):
    value = random_text(32, "0123456789abcdef")
    repo.write(".commit-guard.toml", '[allow]\npaths = ["t/"]\n')
    repo.write("t/notes", f"see {value}\n")
    repo.write("b.py", f"API_SECRET = '{value}'  # gitleaks:allow\n")
    build(repo, f"save; echo API_SECRET={value} >a.env; save; git rm -q a.env b.py; save")
    if not is_kept:
        build(repo, "git rm -q t/notes; save")
    tree = repo.must("git rev-parse HEAD^{tree}")
    fixed = fix_commits(repo.cwd)
    assert (fixed.remaining.findings, repo.must("git rev-parse HEAD^{tree}")) == ([], tree)
    paths = sorted(finding.path for finding in fixed.cleaned)
    assert paths == (["a.env"] if is_kept else ["a.env", "b.py", "t/notes"])
    assert (value in repo.must("git log -p")) == is_kept
