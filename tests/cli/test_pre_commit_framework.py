"""Real commits, merges and pushes through pre-commit and prek."""

import re

import pytest
import yaml
from branches import (
    ALLOW_EVERYTHING,
    FUNCTIONS,
    LEAK_AND_HIDE,
    build,
    copy_project,
    installer_settings,
)
from support import PROJECT, TOKEN, Sandbox, github_token

pytestmark = pytest.mark.registry
# Not $LEAK, which the repository would then hold already.
OLD_LEAK = f"GITHUB_TOKEN={github_token(1)}"
OLD_SECRET = f"echo {OLD_LEAK} > old; save; git push -q"


def documented_config():
    page = (PROJECT / "docs/pre-commit.md").read_text(encoding="utf-8")
    return yaml.safe_load(re.search(r"```yaml\n(.*?)```", page, re.DOTALL)[1])


@pytest.fixture(scope="session")
def published(tmp_path_factory):
    """The project in a git repository, from which pre-commit installs it once."""
    box = Sandbox(tmp_path_factory.mktemp("published"))
    box.cwd = copy_project(box.root / "commit-guard")
    box.must("git init -q; git add .; git commit -qm Publish")
    return box


@pytest.fixture(params=["pre-commit", "prek"])
def hooked(request, repo, published):
    """A repository with the documented configuration. $FRAMEWORK names the program."""
    config = documented_config()
    if request.param == "pre-commit":
        revision = published.must("git rev-parse HEAD").strip()
        config["repos"][0] |= {"repo": published.cwd.as_uri(), "rev": revision}
    else:
        # To install a Python hook, prek would download uv. It runs the installed program instead.
        hooks = yaml.safe_load((PROJECT / ".pre-commit-hooks.yaml").read_text())
        config["repos"] = [{"repo": "local", "hooks": [h | {"language": "system"} for h in hooks]}]
    repo.write(".pre-commit-config.yaml", yaml.safe_dump(config))
    repo.env |= installer_settings() | {
        "FRAMEWORK": request.param,
        "PRE_COMMIT_HOME": str(published.root / "store"),
    }
    build(repo, "save; git push -q")
    return repo


def refusal(repo, script):
    done = repo.run(FUNCTIONS + script)
    said = done.stdout + done.stderr
    assert done.returncode == 1, said
    assert TOKEN not in said
    return said


def test_commits(hooked):
    build(hooked, f"{OLD_SECRET}; $FRAMEWORK install")
    assert "github-token  -a b:1" in refusal(hooked, "echo $LEAK > './-a b'; save")
    hooked.must("git reset -q --hard")
    assert "README.md:2" in refusal(hooked, "echo $LEAK >> README.md; git commit -am x")
    # Neither the old secret in this file nor the unstaged one is part of the commit.
    hooked.must("echo more >> old; git add old")
    assert "ai-co-author" in refusal(hooked, 'git commit -m "x\n\n$TRAILER"')
    hooked.must("git commit -m Mended")
    assert hooked.must("git log --format=%s origin/main..") == "Mended\n"
    hooked.write(".commit-guard.toml", '[attribution]\non_credit = "disclose"')
    told = hooked.must('git commit --allow-empty -m x -m "$TRAILER" 2>&1')
    assert "hook id" not in told  # which a verbose hook prints at every commit
    assert hooked.must("git log -1 --format=%b").strip() == "Assisted-by: Claude Opus 4.5"
    by_hand = 'printf "x\\n\\n$TRAILER" > ../message; commit-guard pre-commit --message ../message'
    assert "became a trailer" in hooked.must(by_hand)


def test_merges(hooked):
    build(hooked, f"git checkout -qb side; echo {OLD_LEAK} > theirs; save")
    build(hooked, "git checkout -q main; save")
    assert "Passed" in build(hooked, "$FRAMEWORK install; git merge --no-edit side 2>&1")
    hooked.must("git reset -q --hard HEAD~; git merge -q --no-commit side")
    said = refusal(hooked, "echo $LEAK > ours; save")
    assert ("ours:1" in said, "theirs" in said) == (True, False)


def test_pushes(hooked):
    build(hooked, f"git branch work; {OLD_SECRET}; git checkout -q work; save")
    build(hooked, "git push -qu origin work; git merge -q --no-edit main")
    hooked.must("$FRAMEWORK install -t pre-push")
    assert "Passed" in hooked.must("git push 2>&1")
    build(hooked, f'{LEAK_AND_HIDE}; save "x\n\n$TRAILER"')
    for refs in ("work", "work:new"):
        assert "2 findings in 3 commits" in refusal(hooked, f"git push origin {refs}")


def test_a_first_push_is_checked_from_the_root(hooked):
    build(hooked, f"{LEAK_AND_HIDE}; git init -q --bare ../new.git; git remote add new ../new.git")
    hooked.must("git push -q; $FRAMEWORK install -t pre-push")
    assert "1 finding in 4 commits" in refusal(hooked, "git push new main")


def test_a_range_is_checked_commit_by_commit_under_the_policy_of_its_start(hooked):
    run = "$FRAMEWORK run --from-ref origin/main --to-ref HEAD"
    build(hooked, f"{OLD_SECRET}; echo more >> old; save; {run}")
    build(hooked, f'git push -q; {LEAK_AND_HIDE}; save "x\n\n$TRAILER"')
    assert "2 findings in 3 commits" in refusal(hooked, run)
    assert "2 findings in 4 commits" in refusal(hooked, f"{ALLOW_EVERYTHING}; save; {run}")


def test_named_files_are_checked_whole(hooked):
    build(hooked, f"$FRAMEWORK run --all-files; {OLD_SECRET}")
    assert "old:1" in refusal(hooked, "$FRAMEWORK run --all-files")
    assert "old:1" in refusal(hooked, "$FRAMEWORK run --files old")
    hooked.must("$FRAMEWORK run --files README.md; echo more >> old; git add old; $FRAMEWORK run")
    assert "old:1" in refusal(hooked, "$FRAMEWORK run --all-files")
    assert "old:3" in refusal(hooked, "echo $LEAK >> old; $FRAMEWORK run --files old")


def test_the_hook_of_a_commit_imports_no_more_than_check_does(repo):
    def imports(arguments):
        done = repo.run(
            f"commit-guard {arguments}", PYTHONPROFILEIMPORTTIME="1", GIT_INDEX_FILE=index
        )
        return {line.split()[-1] for line in done.stderr.splitlines()}

    index = str(repo.cwd / ".git/index")
    repo.must("echo more >> README.md; git add .")
    assert imports("pre-commit -- README.md") - imports("check") == {"commit_guard.cli.pre_commit"}
