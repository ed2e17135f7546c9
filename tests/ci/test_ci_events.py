"""Bare `commit-guard ci` finds its commits on GitHub Actions and GitLab."""

import pytest
from branches import (
    ALLOW_EVERYTHING,
    LEAK_AND_HIDE,
    NO_COMMIT,
    build,
    check_out_shallow,
    ci_report,
    commit_of,
    github_event,
    open_pull_request,
    run_ci,
    start_branch,
)
from support import AI_TRAILER, LEAK, github_token

MAIN_LEAKS = f"on_main 'echo {github_token(1)} > b; save'"
UNKNOWN_COMMIT = "1" * 40


def result(repo):
    """The files with findings, and the number of commits checked."""
    report = ci_report(repo)
    return [finding["path"] for finding in report["findings"]], report["checked"]["commits"]


def push_event(repo, service, branch, before):
    after = commit_of(repo, branch)
    if service == "github":
        github_event(
            repo, "push", {"before": before, "after": after, "ref": f"refs/heads/{branch}"}
        )
    else:
        gitlab_job(repo, COMMIT_SHA=after, COMMIT_BEFORE_SHA=before, COMMIT_BRANCH=branch)


def gitlab_job(repo, **variables):
    variables = {"DEFAULT_BRANCH": "main", "PIPELINE_SOURCE": "push", "PROJECT_ID": "1"} | variables
    repo.env |= {"GITLAB_CI": "true"} | {f"CI_{name}": value for name, value in variables.items()}


def merge_request(repo, **variables):
    variables = {
        "PROJECT_ID": "1",
        "TARGET_BRANCH_NAME": "main",
        "DIFF_BASE_SHA": repo.must("git merge-base main work").strip(),
        "SOURCE_BRANCH_SHA": "",
    } | variables
    request = {f"MERGE_REQUEST_{name}": value for name, value in variables.items()}
    head = commit_of(repo, "HEAD")
    gitlab_job(repo, PIPELINE_SOURCE="merge_request_event", COMMIT_SHA=head, **request)


@pytest.mark.parametrize(
    ("event", "checked_out"),
    [
        ("pull_request", None),
        ("pull_request", "refs/pull/1/merge"),
        ("pull_request_target", "main"),
    ],
)
def test_a_pull_request_from_a_fork_has_only_its_own_commits_checked(repo, event, checked_out):
    start_branch(repo, f"{LEAK_AND_HIDE}; {MAIN_LEAKS}")
    open_pull_request(repo, event=event)
    if checked_out:
        check_out_shallow(repo, checked_out)
    assert result(repo) == (["a"], 2)


def test_an_event_whose_base_lags_does_not_blame_the_branch_for_main(repo):
    start_branch(repo, f"save; {MAIN_LEAKS}; git merge -q --no-edit main")
    open_pull_request(repo, base="main~")
    check_out_shallow(repo, "refs/pull/1/merge")
    assert result(repo) == ([], 2)


def test_a_stale_copy_of_the_base_does_not_supply_the_policy(repo):
    build(repo, f"{ALLOW_EVERYTHING}; save; git push -q; git rm -q .commit-guard.toml; save")
    start_branch(repo, LEAK_AND_HIDE)
    open_pull_request(repo)
    assert result(repo) == (["a"], 2)


def test_a_pull_request_is_still_checked_after_it_is_merged(repo):
    start_branch(repo, f"{ALLOW_EVERYTHING}; {LEAK_AND_HIDE}")
    open_pull_request(repo)
    repo.must("git push -q origin HEAD:main")
    assert result(repo) == (["a"], 2)


def test_the_title_and_the_description_are_checked(repo):
    start_branch(repo, "save")
    open_pull_request(repo, title=f"Use {LEAK}", body=f"Résumé\r\n\r\n{AI_TRAILER}\r\n")
    findings = ci_report(repo)["findings"]
    assert [(finding["part"], finding["line"]) for finding in findings] == [
        ("pull request title", 1),
        ("pull request description", 3),
    ]
    assert "Revoke" in findings[0]["remedy"]
    assert not any("ommit again" in finding["remedy"] for finding in findings)
    assert run_ci(repo, "--commits-only").returncode == 0


def test_a_pull_request_that_cannot_be_fetched_is_not_a_pass(repo):
    start_branch(repo, LEAK_AND_HIDE)
    open_pull_request(repo)
    check_out_shallow(repo, "refs/pull/1/merge")
    repo.must("rm -rf ../remote.git")
    done = run_ci(repo)
    assert (done.returncode, "fetch-depth: 0" in done.stderr) == (2, True)


def test_a_merge_queue(repo):
    start_branch(repo, LEAK_AND_HIDE)
    group = {"base_sha": commit_of(repo, "main"), "head_sha": commit_of(repo, "work")}
    github_event(repo, "merge_group", {"merge_group": group})
    check_out_shallow(repo, "work")
    assert result(repo) == (["a"], 2)


@pytest.mark.parametrize("service", ["github", "gitlab"])
class TestPushes:
    @pytest.mark.parametrize("before", [NO_COMMIT, UNKNOWN_COMMIT], ids=["first", "forced"])
    def test_a_new_or_rewritten_branch_is_checked_whole(self, repo, service, before):
        start_branch(repo, f"{LEAK_AND_HIDE}; {MAIN_LEAKS}; git merge -q --no-edit main")
        push_event(repo, service, "work", before)
        check_out_shallow(repo, "work")
        assert result(repo) == (["a"], 3)

    def test_a_rewrite_that_keeps_the_bad_commit_still_fails(self, repo, service):
        start_branch(repo, LEAK_AND_HIDE)
        before = commit_of(repo, "work")
        repo.must("git commit -q --amend -m other; git push -qf origin work")
        push_event(repo, service, "work", before)
        assert result(repo) == (["a"], 2)

    def test_an_earlier_push_cannot_loosen_the_policy(self, repo, service):
        start_branch(repo, f"{ALLOW_EVERYTHING}; save; {LEAK_AND_HIDE}")
        push_event(repo, service, "work", commit_of(repo, "work~2"))
        repo.env["CI_COMMIT_REF_PROTECTED"] = "true"
        check_out_shallow(repo, "work")
        assert result(repo) == (["a"], 2)

    def test_the_default_branch_is_judged_by_its_policy_before_the_push(self, repo, service):
        old_leak = f"echo {github_token(1)} > old; save"
        build(repo, f"{old_leak}; {ALLOW_EVERYTHING}; {LEAK_AND_HIDE}; git push -q")
        push_event(repo, service, "main", commit_of(repo, "main~2"))
        check_out_shallow(repo, "main")
        assert result(repo) == (["a"], 2)

    @pytest.mark.parametrize("before", [NO_COMMIT, UNKNOWN_COMMIT], ids=["first", "forced"])
    def test_a_new_default_branch_is_checked_from_its_root(self, repo, service, before):
        build(repo, f"{ALLOW_EVERYTHING}; {LEAK_AND_HIDE}; git push -q")
        push_event(repo, service, "main", before)
        check_out_shallow(repo, "main")
        assert result(repo) == (["a"], 3)

    def test_a_branch_with_no_commit_of_its_own_says_so(self, repo, service):
        start_branch(repo, "")
        push_event(repo, service, "work", NO_COMMIT)
        done = run_ci(repo)
        assert (done.returncode, "There is no new commit" in done.stderr) == (0, True)


def test_a_pushed_tag_brings_its_commits(repo):
    start_branch(repo, f"{LEAK_AND_HIDE}; git tag -am v1 main; git push -q origin refs/tags/main")
    after = commit_of(repo, "refs/tags/main")
    github_event(repo, "push", {"before": NO_COMMIT, "after": after, "ref": "refs/tags/main"})
    check_out_shallow(repo, "refs/tags/main")
    assert result(repo) == (["a"], 2)


def test_a_deleted_branch_passes_and_says_why(repo):
    before = commit_of(repo, "main")
    github_event(repo, "push", {"before": before, "after": NO_COMMIT, "ref": "refs/heads/old"})
    done = run_ci(repo)
    assert (done.returncode, "deleted" in done.stderr) == (0, True)


@pytest.mark.parametrize("service", ["github", "gitlab"])
def test_a_scheduled_run_checks_a_branch_but_does_not_pass_on_main(repo, service):
    start_branch(repo, LEAK_AND_HIDE)
    if service == "github":
        github_event(repo, "schedule", {})
    else:
        gitlab_job(repo, PIPELINE_SOURCE="schedule", COMMIT_BEFORE_SHA=NO_COMMIT)
    assert result(repo) == (["a"], 2)
    repo.must("git checkout -q main")
    done = run_ci(repo)
    assert (done.returncode, "check --all" in done.stderr) == (2, True)


@pytest.mark.parametrize("content", ["", "[]", "{}", '{"pull_request": {"head": null}}'])
def test_a_broken_event_is_an_error(repo, content):
    github_event(repo, "pull_request", {})
    repo.write("../event.json", content)
    done = run_ci(repo)
    assert (done.returncode, "event.json" in done.stderr) == (2, True)


def test_a_merge_request(repo):
    start_branch(repo, f"{LEAK_AND_HIDE}; {MAIN_LEAKS}")
    merge_request(repo, DESCRIPTION=AI_TRAILER)
    check_out_shallow(repo, "work")
    assert result(repo) == (["a", None], 2)


def test_a_merged_results_pipeline_leaves_out_the_trial_merge(repo):
    start_branch(repo, f"{LEAK_AND_HIDE}; {MAIN_LEAKS}")
    repo.must("git checkout -q --detach main; git merge -q --no-edit work")
    source, target = commit_of(repo, "work"), commit_of(repo, "main")
    merge_request(repo, SOURCE_BRANCH_SHA=source, TARGET_BRANCH_SHA=target)
    assert result(repo) == (["a"], 2)


def test_a_forks_own_main_is_not_the_base(repo):
    start_branch(repo, f"{LEAK_AND_HIDE}; git push -q origin work~:main")
    merge_request(repo, PROJECT_ID="2")
    assert result(repo) == (["a"], 2)


def test_a_description_that_gitlab_cut_short_is_not_a_pass(repo):
    start_branch(repo, "save")
    merge_request(repo, DESCRIPTION="Long", DESCRIPTION_IS_TRUNCATED="true")
    done = run_ci(repo)
    assert (done.returncode, "--commits-only" in done.stderr) == (2, True)
    assert run_ci(repo, "--commits-only").returncode == 0


def test_a_gitlab_branch_pipeline_still_fails_after_a_later_clean_push(repo):
    start_branch(repo, f"{LEAK_AND_HIDE}; save")
    push_event(repo, "gitlab", "work", commit_of(repo, "work~"))
    assert result(repo) == (["a"], 3)
