import json

import pytest
from in_process import run_here
from support import AI_TRAILER, LEAK, TOKEN

SCISSORS = "# ------------------------ >8 ------------------------"


def places(box, arguments, **env):
    """Like `box.places`, without a new process."""
    done = run_here(box, f"{arguments} --format json", **env)
    findings = json.loads(done.stdout)["findings"]
    assert done.returncode == bool(findings)
    return [(finding["path"], finding["line"]) for finding in findings]


def test_a_pass_says_what_was_checked(repo):
    assert repo.must("commit-guard check") == "commit-guard: no findings in 0 files, 0 lines.\n"
    repo.must("seq 3 > a && echo more >> README.md && git add .")
    assert repo.must("commit-guard check") == "commit-guard: no findings in 2 files, 4 lines.\n"


def test_a_person_is_told_how_to_allow_and_an_agent_what_to_ask_for(repo):
    repo.must("echo $LEAK > a && git add a")
    person, agent = repo.run("commit-guard check"), repo.run("commit-guard check", CLAUDECODE="1")
    assert (person.returncode, agent.returncode) == (1, 1)
    assert "commit-guard allow " in person.stdout
    assert "needs their approval:\n  commit-guard allow " in agent.stdout
    assert TOKEN not in person.stdout + agent.stdout


def test_the_json_report(repo):
    repo.must('(echo; echo $LEAK) > a && git add a && git commit -qm x -m "$TRAILER"')
    report = repo.report("check --range origin/main..HEAD")
    commit = repo.must("git rev-parse HEAD").strip()
    keys = ("rule", "path", "part", "line", "end_line", "commit")
    assert [[finding[key] for key in keys] for finding in report["findings"]] == [
        ["github-token", "a", None, 2, 2, commit],
        ["ai-co-author", None, "commit message", 3, 3, commit],
    ]
    assert report["checked"] == {"commits": 1, "messages": 1, "files": 1, "lines": 2}


@pytest.mark.parametrize("attribute", ["diff=x", "-diff", "binary"])
def test_no_setting_hides_a_line(repo, attribute):
    repo.must(f"""
    (echo; echo $LEAK) >> README.md && git add . && echo '* {attribute}' > .git/info/attributes
    git config color.ui always && git config core.bigFileThreshold 1
    for key in external relative noprefix suppressBlankEmpty x.textconv; do
        git config diff.$key true
    done
    """)
    done = repo.run("cd src && GIT_EXTERNAL_DIFF=true GIT_DIFF_OPTS=-u0 commit-guard check")
    assert "github-token  README.md:3" in done.stdout


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "latin-1"])
def test_no_encoding_hides_a_line(repo, encoding):
    repo.write("café menu.txt", f"café\r\n{LEAK}\r\n".encode(encoding))
    repo.must("git add .")
    assert places(repo, "check") == places(repo, "scan .") == [("café menu.txt", 2)]


@pytest.mark.parametrize("locale", ["C", "en_US.ISO-8859-1"])
def test_no_locale_changes_a_name(repo, locale):
    repo.must("echo $LEAK > 'café menu.txt' && git add .")
    assert repo.places("check", LC_ALL=locale) == [("café menu.txt", 1)]


def test_only_added_lines_count(repo):
    repo.must("echo $LEAK > a && git add a && git commit -qm Old")
    for edit in ("echo more >> a", "git mv a b", "rm a", 'echo "  $LEAK" > a'):
        repo.must(f"git reset -q --hard && {edit} && git add -A")
        assert places(repo, "check") == []


def test_before_the_first_commit(box):
    box.must("git init -q repo && cd repo && echo $LEAK > a && git add a")
    assert box.places("check", cwd=box.root / "repo") == [("a", 1)]


def test_the_index_of_commit_all_is_read_in_a_hook(repo):
    repo.write(".git/hooks/pre-commit", "#!/bin/sh\nexec commit-guard check\n").chmod(0o755)
    repo.must("echo $LEAK >> README.md")
    for command in ("git commit -am x", "cd src && git commit -m x ../README.md"):
        done = repo.run(command)
        assert (done.returncode, "README.md:2" in done.stderr) == (1, True)


def test_the_author_of_the_staged_changes_is_checked(repo):
    (finding,) = repo.report("check", GIT_AUTHOR_EMAIL="noreply@anthropic.com")["findings"]
    assert finding["rule"] == "ai-author"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_message_as_people_save_it(box, encoding):
    box.write("message", f"Réparé\r\n\r\n{AI_TRAILER}\r\n{TOKEN}".encode(encoding))
    assert sorted(places(box, "check --message message")) == [(None, 3), (None, 4)]


@pytest.mark.parametrize(
    ("text", "editor", "is_kept"),
    [
        (f"Fix\n\n# {TOKEN}\n", "vi", True),
        (f"Fix\n\n# Please enter the commit message\n# {TOKEN}\n#\n", "vi", False),
        (f"Fix\n\n; {TOKEN}\n;\n", "vi", False),
        (f"Fix\n{SCISSORS}\n-{LEAK}\n", "vi", False),
        (f"Fix\n{SCISSORS}\n-{LEAK}\n", ":", True),
    ],
    ids=["plain", "template", "other mark", "scissors", "no editor"],
)
def test_only_what_git_keeps_of_a_message_counts(box, text, editor, is_kept):
    box.write("message", text)
    assert bool(places(box, "check --message message", GIT_EDITOR=editor)) == is_kept


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("check --range nope..HEAD", "nope"),
        ("check --range=--output=x", "--output"),
        ("check --message missing", "missing"),
        ("scan missing", "missing does not exist"),
        ("check --frobnicate", "--frobnicate"),
    ],
)
def test_what_cannot_be_checked_exits_2(repo, arguments, cause):
    done = run_here(repo, arguments)
    assert (done.returncode, done.stdout, cause in done.stderr) == (2, "", True)


def test_check_needs_a_repository_and_scan_does_not(box):
    box.write("folder/a", LEAK)
    assert "not a git repository" in box.run("commit-guard check").stderr
    assert places(box, "scan folder") == [("folder/a", 1)]


def test_scan_leaves_out_ignored_files_unless_named(repo):
    repo.must("echo '*.env' > .gitignore && echo $LEAK | tee a.env src/b.env > src/c")
    repo.must("git add -f src/b.env")
    assert places(repo, "scan .") == [("src/b.env", 1), ("src/c", 1)]
    assert repo.places("scan ../a.env c", cwd=repo.cwd / "src") == [("../a.env", 1), ("c", 1)]


def test_a_file_name_stays_text(repo):
    repo.write("::error::\x1b[2J\nx", LEAK)
    output = repo.run("commit-guard scan .").stdout
    assert "::error::\\x1b[2J\\nx:1" in output
    assert not any(line.lstrip().startswith("::") for line in output.split("\n"))


def test_a_token_is_found_once_wherever_a_large_file_is_cut(repo):
    from commit_guard.core.hunks import HUNK_BYTES

    for number, gap in enumerate((20, 100, 9000)):
        repo.write(f"{number}", "x " * ((HUNK_BYTES - gap) // 2) + f"{TOKEN} " + "y " * 20_000)
    repo.must("git add .")
    assert places(repo, "check") == places(repo, "scan .") == [("0", 1), ("1", 1), ("2", 1)]


def test_a_large_commit_is_what_is_staged_whatever_is_on_disk(repo, monkeypatch):
    monkeypatch.setattr("commit_guard.api.staged.FEWEST_FILES_TO_SHARE", 2)
    monkeypatch.setattr("commit_guard.api.workers.worker_count", lambda most: 2)
    repo.must("""
    for name in cleaned deleted kept; do printf '%s\\n' $name $LEAK >$name; done
    echo clean >spoilt && git add . && echo clean >cleaned && rm deleted && echo $LEAK >spoilt
    """)
    assert places(repo, "check") == [("cleaned", 2), ("deleted", 2), ("kept", 2)]
