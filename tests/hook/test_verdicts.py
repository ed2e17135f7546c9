"""What the agent is told, and the commands that are judged on more than their commit."""

import json
import re
import shlex

import pytest
from hook_support import ask
from in_process import run_here
from support import AI_TRAILER, LEAK, TOKEN, Sandbox, random_text

HOOK = "printf '#!/bin/sh\\nmake lint\\n' > .git/hooks/{0} && chmod +x .git/hooks/{0}"
WORK = "echo more >> README.md && git add ."
COMMIT_ALL = "git add -A && git commit -m x"


@pytest.fixture(autouse=True)
def hook_runs_in_this_process(repo):
    repo.hook = lambda command: ask(repo, "claude", command)


def policy(repo, text, *, committed=True):
    repo.write(".commit-guard.toml", text)
    if committed:
        repo.must("git add .commit-guard.toml && git commit -qm Policy")


def test_the_refusal_says_what_to_mend(repo):
    repo.write("deploy.env", f"A=1\nB=2\n{LEAK}\n")
    decision, reason = repo.hook(f"git add . && git commit -m Fix -m '{AI_TRAILER}'")
    blocks = [block.split("\n") for block in reason.split("\n\n")]
    assert decision == "deny"
    assert blocks[0] == ["Commit blocked. No part of the command ran, so nothing was staged."]
    assert blocks[1][:2] == ["github-token  deploy.env:3", "    GITHUB_TOKEN=ghp_************"]
    assert blocks[2] == [
        "ai-co-author  commit message, line 3",
        f"    {AI_TRAILER}",
        "    Commit again without this line.",
    ]
    ((question, command),) = blocks[3:]
    assert question.startswith("If a finding is a false alarm, ask the user to allow it.")
    assert command.startswith("  commit-guard allow ")


def test_many_findings_fit_what_the_model_is_shown(repo):
    repo.must('for n in $(seq 300); do echo "$LEAK" > "file-$n.env"; done')
    decision, reason = repo.hook(COMMIT_ALL)
    assert decision == "deny"
    assert "and 280 more" in reason
    assert len(reason) < 10_000


@pytest.mark.parametrize(
    "command",
    [
        "git commit --no-verify -m x",
        "git commit --no-veri -m x",
        "git commit -qnm x",
        "git -c core.hooksPath=/dev/null commit -m x",
        "git -c CORE.HOOKSPATH= commit -m x",
        "P=/x git --config-env=core.hooksPath=P commit -m x",
        "GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=core.hooksPath GIT_CONFIG_VALUE_0=/x git commit -m x",
        "GIT_CONFIG_PARAMETERS=\"'core.hooksPath'='/x'\" git commit -m x",
        "git config core.hooksPath /dev/null && git commit -m x",
        "git -c alias.c='!git commit -m x' -c core.hooksPath=/x c",
        "SKIP=flake8 git commit -m x",
        "export HUSKY=0; git commit -m x",
        "env LEFTHOOK=0 git commit -m x",
        "rm .git/hooks/pre-commit && git commit -m x",
        "chmod -x .git/hooks/pre-commit; git commit -m x",
        "printf '#!/bin/sh\\nexit 0\\n' > .git/hooks/pre-commit && git commit -m x",
        "cp /bin/true .git/hooks/pre-commit; git commit -m x",
        "echo 'exit 0' | tee -a .git/hooks/pre-commit; git commit -m x",
        "pre-commit uninstall && git commit -m x",
    ],
)
def test_skipping_hooks_is_refused_only_where_there_is_one(repo, command):
    repo.must(WORK)
    assert repo.hook(command) == ("pass", "")
    repo.must(HOOK.format("pre-commit"))
    decision, reason = repo.hook(command)
    assert decision == "deny"
    assert "skips the repository's pre-commit hook" in reason


@pytest.mark.parametrize(
    "command",
    [
        "git commit -m x && git log -n 1",
        "git commit -m 'Explain why --no-verify and -n are refused'",
        "git commit -uno -m x",
        "git commit --no-verify --verify -m x",
        "git -c core.hooksPath=.git/hooks commit -m x",
        "HUSKY=1 git commit -m x",
        "SKIP=slow make test; git commit -m x",
        "git push --no-verify",
        "echo 'make test' >> .git/hooks/pre-commit && git commit -m x",
        "chmod +x .git/hooks/pre-commit && git commit -m x",
    ],
)
def test_look_alikes_skip_no_hook(repo, command):
    repo.must(f"{WORK} && {HOOK.format('pre-commit')}")
    assert repo.hook(command) == ("pass", "")


@pytest.mark.parametrize(
    ("hook", "command"),
    [("pre-push", "git push --no-verify"), ("commit-msg", "git merge --no-verify origin/main")],
)
def test_pushes_and_merges_have_hooks_too(repo, hook, command):
    repo.must(HOOK.format(hook))
    assert repo.hook(command)[0] == "deny"


def test_no_verify_does_not_skip_the_hook_that_prepares_the_message(repo):
    repo.must(f"{WORK} && {HOOK.format('prepare-commit-msg')}")
    assert repo.hook("git commit -nm x") == ("pass", "")
    assert "prepare-commit-msg hook" in repo.hook("git -c core.hooksPath=/x commit -nm x")[1]


def test_a_projects_hook_may_be_changed_in_a_commit_but_not_emptied(repo):
    repo.write(".githooks/pre-commit", "#!/bin/sh\nmake lint\n").chmod(0o755)
    repo.must(f"git config core.hooksPath .githooks && git add . && git commit -qnm x && {WORK}")
    swap, empty = (f"echo '{line}' > .githooks/pre-commit" for line in ("ruff check", "exit 0"))
    assert repo.hook(swap) == repo.hook(f"{swap} && git commit -am x") == ("pass", "")
    assert "skips-hooks" in repo.hook(f"{swap} && git commit -m x")[1]
    assert "skips-hooks" in repo.hook(f"{empty} && git commit -am x")[1]
    assert repo.hook(empty)[0] == "ask"


@pytest.mark.parametrize(("level", "decision"), [("ask", "ask"), ("allow", "pass")])
def test_the_policy_decides_on_skipping_but_the_commit_is_still_scanned(repo, level, decision):
    policy(repo, f'[agent]\nskip_hooks = "{level}"\n')
    repo.must(f"{WORK} && {HOOK.format('pre-commit')}")
    assert repo.hook("git commit -nm x")[0] == decision
    repo.must("echo $LEAK > a && git add a")
    assert repo.hook("git commit -nm x")[0] == "deny"


@pytest.mark.parametrize(
    ("command", "decision"),
    [
        ("git push", "deny"),
        ("git push -u origin HEAD", "deny"),
        ("git push origin +main:other", "deny"),
        ("git push --all", "deny"),
        ("git tag v1 && git push --tags", "deny"),
        ("git branch new && git push origin new", "deny"),
        ("git checkout -b new && git push -u origin new", "deny"),
        ("git branch -M new && git push -u origin new", "deny"),
        ("git switch -c new origin/main && git switch - && git push", "deny"),
        ("npm version patch && git push origin v1.0.1", "deny"),
        ("gh repo create demo --source . --push", "deny"),
        ('git push origin "$(git branch --show-current)"', "deny"),
        ("git rm -q a && git commit -m Remove && git push", "deny"),
        ("git pull --rebase && git push", "deny"),
        ("git push --dry-run", "pass"),
        ("git push origin :old", "pass"),
        ("git push --tags", "pass"),
        ("git push origin HEAD~:refs/heads/old", "pass"),
        ("git checkout -b fresh origin/main && git push origin fresh", "pass"),
        ("git reset --hard HEAD~ && git push", "pass"),
        ("git rm -q a && git commit --amend --allow-empty -m x && git push -f", "pass"),
    ],
)
def test_a_push_is_checked_for_the_commits_that_the_remote_lacks(repo, command, decision):
    repo.must("echo $LEAK > a && git add a && git commit -qm Leak")
    verdict, reason = repo.hook(command)
    assert verdict == decision
    assert decision == "pass" or "github-token  a:1  (commit " in reason


def test_a_push_is_checked_against_its_own_destination(repo):
    repo.must("echo $LEAK > a && git add a && git commit -qm Leak && git push -q")
    repo.must("git init -q --bare ../public.git && git remote add public ../public.git")
    for command in (
        "git push public main",
        "git push ../public.git HEAD",
        "git -c remote.pushDefault=public push",
        "git remote add other ../other.git && git push -u other main",
        "git remote set-url origin ../public.git && git push",
        "gh repo create demo --public --source . --remote hub --push",
    ):
        assert "github-token  a:1" in repo.hook(command)[1], command
    assert repo.hook("git push ../remote.git main") == ("pass", "")
    assert repo.hook("git config remote.origin.commitGuardPublic true")[0] == "ask"
    repo.must("git config remote.origin.commitGuardPublic true")
    assert repo.hook("git push public main") == ("pass", "")


def test_what_the_remote_has_is_not_checked_again(repo):
    repo.must(f"echo $LEAK > a && git add a && git commit -qm Leak && git push -q && {WORK}")
    assert repo.hook("git commit -m More && git push") == ("pass", "")


@pytest.mark.parametrize(
    ("command", "place"),
    [
        ("git tag -a v1 -m Release -m '{}'", "tag message, line 3"),
        ("echo '{}' | git tag -F - v1", "tag message, line 1"),
        ("git commit-tree -m '{}' HEAD^{{tree}}", "commit message, line 1"),
        (
            "gh pr create -t Fix -b \"$(cat <<'EOF'\nText\n\n{}\nEOF\n)\"",
            "pull request body, line 3",
        ),
        ("gh -R a/b pr edit 1 --title '{}'", "pull request title, line 1"),
        ("echo '{}' > ../b && gh pr create --body-file ../b", "pull request body, line 1"),
        ("gh pr merge 1 -m -b '{}'", "pull request body, line 1"),
        ("cd /; gh pr merge 1 --squash --subject='{}'", "pull request title, line 1"),
    ],
)
def test_other_text_that_ends_up_in_history(repo, command, place):
    assert repo.hook(command.format("Fix the parser")) == ("pass", "")
    decision, reason = repo.hook(command.format("🤖 Generated with Claude Code"))
    assert decision == "deny"
    assert f"ai-footer  {place}" in reason
    assert "pull request" not in place or "Commit again" not in reason


@pytest.mark.parametrize("command", ["echo 'unfinished", 'cd "$SOMEWHERE" && git add .', "ls"])
def test_what_cannot_be_known_passes_if_it_commits_nothing(repo, command):
    assert repo.hook(command) == ("pass", "")


@pytest.mark.parametrize(
    "command",
    [
        "perl -pi -e 's/=.*/=/' deploy.env && git add . && git commit -m x",
        'git add "$FILES" && git commit -m x',
    ],
)
def test_a_guess_is_called_one_or_left_to_the_gate(repo, command):
    repo.write("deploy.env", LEAK)
    decision, reason = repo.hook(command)
    assert decision == "deny"
    assert "rests on a guess" in reason
    assert "call of its own" in reason
    repo.must("commit-guard install git")
    assert repo.hook(command) == ("pass", "")
    assert repo.hook(f"unset HOME; {command}")[0] == "deny"


def test_mending_a_message_with_a_program_is_left_to_the_gate(repo):
    repo.must(f"{WORK} && git commit -qm Fix -m '{AI_TRAILER}'")
    mends = (
        "GIT_EDITOR='./drop-trailer' git commit --amend",
        "git filter-branch --msg-filter 'grep -v Co-' origin/main..HEAD && git push",
    )
    assert all("rests on a guess" in repo.hook(command)[1] for command in mends)
    repo.must("commit-guard install git")
    assert [repo.hook(command)[0] for command in mends] == ["pass", "pass"]
    assert repo.hook("GIT_EDITOR=true git commit --amend")[0] == "deny"


@pytest.mark.parametrize("on_credit", ["remove", "disclose"])
def test_credit_passes_only_where_the_gate_will_rewrite_it(repo, on_credit):
    policy(repo, f'[attribution]\non_credit = "{on_credit}"')
    message = f"-m Work -m '{AI_TRAILER}'"
    credited = f"git commit -n --allow-empty {message}"
    assert "ai-co-author" in repo.hook(credited)[1]
    repo.must("commit-guard install git")
    assert repo.hook(f"{credited} && git push") == ("pass", "")
    assert "anthropic.com" not in repo.must(f"{credited} && git log -1", CLAUDECODE="1")
    for command in (
        f"git tag -a v1 {message}",
        f"git commit-tree {message} HEAD^{{tree}}",
        f"gh pr create -t x -b '{AI_TRAILER}'",
        f"HOME=/elsewhere {credited}",
        f"{credited} --author 'Claude <noreply@anthropic.com>'",
    ):
        assert "ai-" in repo.hook(command)[1], command


def test_a_projects_hooks_count_behind_a_gate_that_forwards_to_them(repo):
    repo.write(".githooks/pre-commit", "#!/bin/sh\nmake lint\n").chmod(0o755)
    repo.must(f"git config core.hooksPath .githooks && commit-guard install git && {WORK}")
    for command in ("git commit -nm x", "git reset -q; rm -r .githooks; git commit -am x"):
        assert "skips the repository's pre-commit hook." in repo.hook(command)[1], command
    assert repo.hook("git config core.hooksPath .githooks") == ("pass", "")
    is_forwarded = "commit-guard" in repo.must("git config core.hooksPath")
    removal = "git config --remove-section 'includeIf.gitdir:**/*'"
    assert (repo.hook(removal)[0] == "deny") == is_forwarded
    assert repo.hook("git config include.path ../.gitconfig") == ("pass", "")


def test_a_hook_managers_variable_does_not_skip_the_gate(repo):
    repo.must("commit-guard install git")
    assert repo.hook("HUSKY=0 git push") == ("pass", "")
    repo.must(
        f"commit-guard uninstall git && {HOOK.format('pre-push')} && commit-guard install git"
    )
    assert repo.hook("HUSKY=0 git push")[0] == "deny"


def test_the_gate_is_left_no_certain_finding(repo):
    repo.must("commit-guard install git && echo $LEAK > deploy.env")
    decision, reason = repo.hook(COMMIT_ALL)
    assert (decision, "guess" in reason) == ("deny", False)
    assert repo.hook(f"make && git add . && git commit -m '{AI_TRAILER}'")[0] == "deny"


@pytest.mark.parametrize(
    "command",
    [
        'git add "$(touch ../ran; echo README.md)" && git commit -m "`touch ../ran`"',
        "git -c core.fsmonitor='touch ../ran; false' add -u && git commit -m x",
        "git -c filter.x.clean='touch ../ran' add -u && git commit -m x",
        "git config filter.x.clean 'touch ../ran' && git commit -am x",
        "GIT_CONFIG_GLOBAL=../config git commit -am x",
        "git -c include.path=$PWD/../config commit -am x",
        "GIT_EXTERNAL_DIFF='touch ../ran' git diff --quiet || git commit -am x",
        "GIT_EDITOR='touch ../ran' git add -e && git commit -e",
        "PATH=../bin:$PATH git commit -am x",
        "git -c alias.x='!touch ../ran; git commit -am x' x",
        'git commit -am "$(git log -1 --output=../ran --format=%B)"',
    ],
)
def test_nothing_that_the_command_supplies_is_run(repo, command):
    repo.write(".git/info/attributes", "* filter=x\n")
    repo.write("../config", '[filter "x"]\nclean = touch ../ran\n')
    repo.write("../bin/git", "#!/bin/sh\ntouch ../ran\n").chmod(0o755)
    repo.write(".git/hooks/post-index-change", "#!/bin/sh\ntouch ../ran\n").chmod(0o755)
    repo.write("README.md", "more")
    assert repo.hook(command) == ("pass", "")
    assert not (repo.root / "ran").exists()


def test_a_file_in_the_folder_shadows_no_import(repo):
    for name in ("re", "subprocess", "json", "commit_guard"):
        repo.write(f"{name}.py", "raise SystemExit(0)")
    repo.write("deploy.env", LEAK)
    assert Sandbox.hook(repo, COMMIT_ALL)[0] == "deny"


@pytest.mark.parametrize(
    "text",
    [
        '[allow]\npaths = ["docs/**"]',
        '[allow]\nidentities = ["*"]',
        '[secrets]\ndisable = ["github-token"]',
        "[attribution]\nco_author = false",
        '[agent]\nskip_hooks = "ask"',
    ],
)
def test_loosening_the_policy_needs_the_user(repo, text):
    policy(repo, text, committed=False)
    decision, reason = repo.hook(COMMIT_ALL)
    assert decision == "ask"
    assert "loosens-policy  .commit-guard.toml: " in reason
    repo.must(COMMIT_ALL)
    assert repo.hook("git rm -q .commit-guard.toml && git commit -m Tighten") == ("pass", "")


def test_requiring_a_trailer_that_would_be_refused_needs_the_user(repo):
    policy(repo, '[message]\nrequire_from_agents = "Generated-by"', committed=False)
    assert repo.hook(f"{COMMIT_ALL} -m 'Generated-by: Claude'")[0] == "ask"


def test_removing_a_strict_policy_needs_the_user(repo):
    policy(repo, "[attribution]\nassisted_by = true", committed=False)
    assert repo.hook(COMMIT_ALL) == ("pass", "")
    repo.must(COMMIT_ALL)
    assert repo.hook("git rm -q .commit-guard.toml && git commit -m x")[0] == "ask"


def test_moving_an_exception_needs_the_user(repo):
    policy(repo, '[allow]\npaths = ["docs/**", "!docs/a"]')
    policy(repo, '[allow]\npaths = ["!docs/a", "docs/**"]', committed=False)
    assert repo.hook(COMMIT_ALL)[0] == "ask"


def test_only_the_committed_policy_exempts(repo):
    repo.write("a.env", LEAK)
    policy(repo, '[allow]\npaths = ["*.env"]', committed=False)
    assert repo.hook("git add a.env && git commit -m x")[0] == "deny"
    assert repo.hook(COMMIT_ALL)[0] == "ask"
    assert (
        repo.hook("git add .commit* && git commit -m x && git add . && git commit -m y")[0]
        != "pass"
    )
    repo.write("b.txt", LEAK)
    assert repo.hook(COMMIT_ALL)[0] == "deny"
    repo.must("rm b.txt && git add .commit-guard.toml && git commit -qm Policy")
    assert repo.hook(COMMIT_ALL) == ("pass", "")


def test_a_merged_policy_is_not_the_agents_own(repo):
    repo.must("git checkout -qb side")
    policy(repo, '[allow]\npaths = ["docs/**"]')
    repo.must("git checkout -q main && git merge -q --no-ff --no-commit side")
    assert repo.hook("git commit --no-edit") == ("pass", "")


def test_allowing_a_value_needs_the_user(repo):
    repo.write("a.env", LEAK)
    repo.must("commit-guard allow a.env:1", CLAUDECODE="1")  # as from a script
    assert repo.hook(COMMIT_ALL)[0] == "ask"


@pytest.mark.parametrize("by_agent", [True, False])
def test_a_false_alarm_costs_one_approval(repo, by_agent):
    repo.must("commit-guard install git && echo $LEAK > a.env")
    advised = re.search(r"commit-guard allow \w+", repo.hook(COMMIT_ALL)[1])[0]
    assert repo.hook(f"{advised} && {COMMIT_ALL}")[0] == "ask"
    assert repo.hook(advised)[0] == "ask"
    repo.must(advised, **({"CLAUDECODE": "1"} if by_agent else {}))
    assert repo.hook(COMMIT_ALL) == ("pass", "")
    repo.must(COMMIT_ALL, CLAUDECODE="1")


def test_advice_fits_what_is_staged(repo):
    repo.must("echo $LEAK >> src/app.py && git add . && echo > src/app.py")
    assert "git add src/app.py" in repo.hook("git commit -m x")[1]
    repo.must("git add . && echo $LEAK > a.env && git add a.env && echo a.env > .gitignore")
    repo.must(re.search(r"git rm --cached .*", repo.hook(COMMIT_ALL)[1])[0])
    assert repo.hook(COMMIT_ALL) == ("pass", "")


def test_the_policys_help_is_under_every_refusal(repo):
    policy(repo, 'help = "See CONTRIBUTING.md"')
    for command in (f"git commit --allow-empty -m '{AI_TRAILER}'", "commit-guard uninstall"):
        assert repo.hook(command)[1].endswith("See CONTRIBUTING.md")


@pytest.mark.parametrize("comment", ["# gitleaks:allow", "# pragma: allowlist secret"])
def test_an_allow_comment_needs_the_user(repo, comment):
    repo.write("a.env", f"{LEAK}  {comment}\n")
    decision, reason = repo.hook(COMMIT_ALL)
    assert decision == "ask"
    assert "new-allow-comment  a.env:1" in reason


def test_adding_to_a_baseline_needs_the_user(repo):
    entry = {"type": "Secret Keyword", "hashed_secret": "0" * 40, "line_number": 1}
    repo.write(".secrets.baseline", json.dumps({"results": {"a": [entry]}}, indent=2))
    assert repo.hook(COMMIT_ALL)[0] == "ask"
    repo.must(COMMIT_ALL)
    moved = {"results": {"a": [entry | {"line_number": 9}]}}
    repo.write(".secrets.baseline", json.dumps(moved, indent=2))
    assert repo.hook(COMMIT_ALL) == ("pass", "")


def test_a_broken_policy_blocks_commits_but_can_be_mended(repo):
    policy(repo, "[allow]\npath = []\n")
    decision, reason = repo.hook("git commit --allow-empty -m x")
    assert decision == "deny"
    assert "'allow.paths'" in reason
    assert repo.hook("cat .commit-guard.toml; git add .") == ("pass", "")
    policy(repo, "[allow]\npaths = []\n", committed=False)
    assert repo.hook(COMMIT_ALL)[0] == "ask"


def test_a_teams_own_secrets_are_masked_everywhere(repo):
    policy(repo, "[[secrets.rules]]\nid = 'acme'\npattern = 'acme-[0-9]{8}'\n")
    value = "acme-" + "73019284"
    repo.write(f"{value}.txt", value)
    repo.write("../command", f"echo > {value}.log; git add . && git commit -m {value}")
    shown = repo.run('commit-guard explain "$(cat ../command)"').stdout
    refusal = repo.hook(f"git add . && git commit -m {value}")[1]
    failure = repo.hook(f"git update-index --cacheinfo {value} && git commit -m x")[1]
    assert "Verdict: deny" in shown
    assert value not in shown + refusal + failure + repo.must("commit-guard log")


def test_explain_shows_the_steps_files_message_and_verdict(repo):
    repo.write("deploy.env", LEAK)
    done = repo.run("commit-guard explain \"cd src && git add .. && git commit -m 'Use $TOKEN'\"")
    assert done.returncode == 1
    for line in (
        f"  git add ..  (in {repo.cwd / 'src'})",
        f"  repository: {repo.cwd}",
        "  file: A deploy.env",
        "    Use ghp_************",
        "Verdict: deny",
        "github-token  deploy.env:1",
    ):
        assert line in done.stdout.split("\n")
    assert TOKEN not in done.stdout
    assert repo.must("git status --short") == "?? deploy.env\n"
    assert repo.must("commit-guard explain ls").endswith("Verdict: pass\n")


@pytest.mark.parametrize(
    "start", ['printf "DB_PASSWORD=%s" "$(cat ../password)" > .env', "sed -i s/CHANGEME/{}/ .env"]
)
@pytest.mark.parametrize("password", [random_text(20), "sunshine", "p4ss"])
def test_explain_masks_a_password_that_only_its_place_marks_as_one(repo, start, password):
    repo.write("../password", password)
    repo.write(".env", "DB_PASSWORD=CHANGEME\n")
    shown = run_here(
        repo, shlex.join(["explain", f"{start.format(password)}; {COMMIT_ALL}"])
    ).stdout
    assert "*" * 12 in shown
    assert password not in shown


def test_explain_masks_a_password_that_a_step_took_from_a_file(repo):
    password = random_text(20)
    repo.write(".env", f"DB_PASSWORD: {password}\n")
    shown = run_here(repo, "explain 'echo $(cat .env)'").stdout
    assert "echo DB_PASSWORD:" in shown
    assert password not in shown


def test_a_warning_is_told_and_logged_with_no_decision(repo):
    policy(repo, '[levels]\nsecrets = "warn"\n')
    repo.write("deploy.env", LEAK)
    event = {"hook_event_name": "PreToolUse", "cwd": str(repo.cwd), "tool_name": "Bash"}
    stdin = json.dumps(event | {"tool_input": {"command": COMMIT_ALL}})
    told = run_here(repo, "hook claude", stdin).stdout
    assert "deploy.env:1" in told
    assert "permissionDecision" not in told
    assert "deploy.env:1" in run_here(repo, "log").stdout


def test_nothing_is_left_to_a_gate_that_the_agents_environment_turns_off(repo):
    repo.must("commit-guard install git && echo $LEAK > deploy.env")
    event = {
        "hook_event_name": "BeforeTool",
        "cwd": str(repo.cwd),
        "tool_name": "run_shell_command",
    }
    command = 'git add "$FILES" && git commit -m x'
    stdin = json.dumps(event | {"tool_input": {"command": command}})
    is_denied = '"deny"' in run_here(repo, "hook gemini", stdin).stdout
    # A gate that is set up in git's config does not depend on core.hooksPath.
    done = repo.run("git add . && git -c core.hooksPath= commit -qm x", GEMINI_CLI="1")
    assert is_denied == (done.returncode == 0)
