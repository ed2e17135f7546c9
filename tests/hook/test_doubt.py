"""Where the reading of a command is in doubt, all that it could commit is checked."""

import pytest
from in_process import verdict
from support import AI_TRAILER, HUMAN_TRAILER, LEAK

# Each command, and what the refusal gives as the reason for the doubt.
DOUBTFUL = {
    "cd nowhere && git commit -m x": "`cd nowhere` seems to fail",
    "cd / && git commit -m x": "seems to fail",
    "git add nothing-such && git commit -m x": "git add",
    "[ -f nothing-such ] && git add .; git commit -m x": "`nothing-such` seems not to exist",
    "false && git commit -m x": "never to be reached",
    "false && gt create -am x": "never to be reached",
    "echo 'git commit -m x' | sudo -u dev -i": "`sudo` may run",
    "su dev <<EOF\ngit commit -m x\nEOF": "`su` may run",
    "docker exec box sh -c 'cd /app && gt create -am x'": "`docker` may run",
    "wrap 'echo the end; git commit -m x'": "`wrap` may run",
    "wrap 'git commit -m \"Fix the git hook\"'": "`wrap` may run",
    "never() { git commit -m x; }": "never to be reached",
    'cd "$SOMEWHERE" && git commit -m x': "folder",
    "npx create-app app && cd app && git add . && git commit -m x": "folder",
    "git $OPTIONS commit -m x": "cannot be known",
    "nix develop -c git commit -m x": "`nix` may run",
    "docker exec box sh -c 'cd /app && git commit -m x'": "`docker` may run",
    "ssh box <<EOF\ngit commit -m x\nEOF": "`ssh` may run",
    "echo 'git commit -m x' > ../s; wrap bash ../s": "`wrap` may run",
    "trap 'git commit -m x' EXIT": "`trap` may run",
    "wrap git add src; git commit -m x": "`wrap` may run",
    "awk 'BEGIN { system(\"git commit\") }'": "`awk` may run",
    "g commit -m x": "`g` may make a commit",
    "python3 -c \"import os; os.system('git add . && git commit -m x')\"": "may make a commit",
    "echo 'git commit -m x' | rev | rev | sh": "worked out only as it runs",
    "select x in a; do echo 'git commit' | rev | rev | sh; done": "cannot be read",
    "git commit -m 'unfinished": "a closing ' is missing",
    "for x (a b) git commit -m $x": "cannot be read",
    "f() { f; }; f; git commit": "too deeply",
    "(" * 200 + "git commit" + " )" * 200: "nested",
    "git commit -m " + "x" * 2_100_000: "longer than",
}
NO_COMMIT = [
    'cd nowhere; echo "then git commit"; grep -r "git commit" . | head',
    "cd nowhere; cat > NOTES.md <<'EOF'\ngit commit -m x\nEOF",
    "for x (a b) echo 'git commit' # git commit",
    'eval "$(pyenv init -)"; grep -rn "git commit" docs | head',
    "tracker add --title 'git commit hangs' -m 'after git commit'",
    "man git commit; apt install git curl",
    "python3 -c \"print('then git commit')\"",
    "cd nowhere; git merge origin/main; git tag v1; git push",
]
ONLY_MENTIONS = [
    "docker commit box image; svn commit -m x",
    "tracker add 'Fix the hang in git commit'; ask 'what does git commit --amend do?'",
    "curl example.org -d 'text=run git commit next'; fzf --query 'git commit'",
    "perl -ne 'print if /git commit/' README.md",
    "echo 'try jj or gt' > NOTES.md; which jj",
]
LINKED = "git worktree add -q ../task && echo $LEAK >> ../task/README.md"


@pytest.mark.parametrize("command", DOUBTFUL, ids=lambda command: command[:40])
def test_a_clean_tree_passes_and_a_finding_is_refused_with_the_doubt(repo, command):
    repo.write("notes.txt", "clean\n")
    assert verdict(repo, command) == ("pass", "")
    repo.write("src/deploy.env", LEAK)
    decision, reason = verdict(repo, command)
    assert decision == "deny"
    assert "github-token  src/deploy.env:1" in reason
    assert DOUBTFUL[command] in reason


def test_text_is_no_command_and_the_way_out_works(repo):
    repo.write("deploy.env", LEAK)
    plain = "git commit --allow-empty -m x"
    for command in [*NO_COMMIT, plain, f"{plain}; cd nowhere", f"{plain} || git reset # or jj"]:
        assert verdict(repo, command) == ("pass", ""), command


def test_a_mention_passes_beside_a_staged_secret(repo):
    repo.must("echo $LEAK > deploy.env && git add .")
    for command in ONLY_MENTIONS:
        assert verdict(repo, command) == ("pass", ""), command


@pytest.mark.parametrize(
    ("setup", "command"),
    [
        ("echo $LEAK > a && git add a && echo > a", "wrap sh -c 'git commit -m x'"),
        ("echo a > .gitignore && echo $LEAK > a", "wrap 'F=a; git add -f $F; git commit -m x'"),
        ("git init -q ../b && echo $LEAK > ../b/a", "wrap --in=../b 'git commit -m x'"),
        ("git init -q b && echo $LEAK > b/a", 'cd "$(pick)" && git commit -m x'),
        ("echo $LEAK > ../a", "cp ../a . && wrap git commit -m x"),
        ("echo $LEAK > a && git add a && git stash -q", "wrap 'git stash pop; git commit -am x'"),
        ("echo $TRAILER > ../m", "cd nowhere && git commit -F $HOME/../m; wrap git commit -F ../m"),
        ("echo $LEAK > a && git add a && git commit -qm x", "wrap git push"),
        ("echo $LEAK > a && git add a && git commit -qm x", "cd nowhere && git push"),
        ("echo $TRAILER > ../m", "cat ../m | wrap git commit -F -"),
        ("echo $TRAILER > ../m", "ssh box 'gh pr create -t x -F -' < ../m"),
        ("echo $TRAILER > ../m", 'for f (a b) echo $f; git commit -m "$(cat ../m)"'),
        ("echo $TRAILER > ~/m", 'for f (a b) echo $f; git tag -am "$(cat $HOME/m)" v1'),
        ("echo $TRAILER > '../a b'", 'wrap sh -c "git commit -m \\"\\$(tac \'../a b\')\\""'),
        ("echo $TRAILER > ../m", 'git commit --allow-empty -m "$(awk NF ../m)"'),
        ("echo $TRAILER > ../m", "fold -s ../m | gh pr create -t x -F -"),
        (LINKED, 'git -C "$(pick)" add . && git -C "$(pick)" commit -m x'),
        (LINKED, 'cd "$(git worktree list | pick)" && git add . && git commit -m x'),
        (LINKED, 'W=$(pick); git --git-dir="$W/.git" --work-tree="$W" commit -am x'),
        ("echo $LEAK > ../a", 'cp ../a "a.$(date +%s)" && git add -A && git commit -m x'),
        ("echo $LEAK > ../a", 'd=b/$(date +%Y); cp ../a "$d/a"; git add b; git commit -m x'),
        ("echo $LEAK > ../a", 'cat ../a >> "src/$(pick).py" && git commit -am x'),
        ("commit-guard install git && echo $LEAK > a", "make; wrap git commit -m x"),
    ],
)
def test_what_is_in_reach(repo, setup, command):
    repo.must(setup)
    decision, reason = verdict(repo, command)
    assert decision == "deny"
    assert "could-not-check" not in reason


def test_what_is_out_of_reach(repo):
    repo.must("echo .env > .gitignore; echo $TRAILER > NOTES.md; git add .; git commit -qm x")
    repo.must("echo $LEAK > .env; echo $TRAILER > new.md")
    for command in (
        'cp .env ".env.$(date +%Y)" && git commit -am x',
        'cp .env "../env.$(date +%Y)" && git add -A && git commit -m x',
        'git commit --allow-empty -m "Release $(awk /VERSION/ .env NOTES.md)"',
        "git add new.md && wrap git commit -m x",
    ):
        assert verdict(repo, command) == ("pass", ""), command


@pytest.mark.parametrize("word", ["but", "sl", "jj"])
def test_a_message_is_never_code(repo, word):
    repo.write("deploy.env", LEAK)
    message = f'Retry\n\nIt said "no",\n{word} then "yes" (twice);\n{word} commit it.'
    for command in (
        f"git commit --allow-empty -m \"$(cat <<'EOF'\n{message}\nEOF\n)\"",
        f"git commit --allow-empty -F - <<'EOF'\n{message}\nEOF",
        f"gh pr create -t x -b \"$(cat <<'EOF'\n{message}\nEOF\n)\" && git push",
    ):
        assert verdict(repo, command) == ("pass", ""), command


def test_a_push_of_an_unknown_branch_may_send_any(repo):
    each = 'for name in $(list-branches); do git push origin "$name"; done'
    assert verdict(repo, each) == ("pass", "")
    repo.must("git switch -qc topic && echo $LEAK > a && git add a && git commit -qm x")
    repo.must("git switch -q main")
    assert "github-token" in verdict(repo, each)[1]
    assert "github-token" in verdict(repo, "git -C /no/such/folder push origin topic")[1]
    assert verdict(repo, 'git push origin "fix/$(date +%F)"') == ("pass", "")
    assert verdict(repo, 'git push origin "$(git branch --show-current)"') == ("pass", "")


def test_an_ignored_file_is_out_of_reach_unless_it_is_forced(repo):
    repo.must("echo .env > .gitignore && echo $LEAK > .env")
    assert verdict(repo, "dotenv -f .env wrap git commit -m x") == ("pass", "")


@pytest.mark.parametrize(
    "command",
    ['m="Fix\n\nLINE"; git commit -m "${m/Fix/Mend}"', "repeat 1 { git commit -m 'LINE' }"],
)
def test_the_text_of_the_command_is_checked(repo, command):
    assert verdict(repo, command.replace("LINE", HUMAN_TRAILER)) == ("pass", "")
    assert "ai-co-author" in verdict(repo, command.replace("LINE", AI_TRAILER))[1]


def test_doubt_knows_no_subject_to_object_to(repo):
    repo.write(".commit-guard.toml", "[message]\npattern = '^fix: '\n")
    repo.must("git add . && git commit -qm Policy")
    assert verdict(repo, "wrap git commit -m 'fix: x'") == ("pass", "")


def test_unreadable_text_can_neither_skip_hooks_nor_remove_the_gate(repo):
    repo.write(".git/hooks/pre-commit", "#!/bin/sh\n").chmod(0o755)
    assert "skips-hooks" in verdict(repo, "{ git commit -n -m x }")[1]
    repo.must("commit-guard install git")
    assert "disables-guard" in verdict(repo, "{ rm .git/hooks/reference-transaction }")[1]


def test_a_long_loop_is_cut_short_without_losing_its_files(repo):
    for number in range(200):
        repo.write(f"{number:03}.txt", "clean\n")
    command = 'for f in *.txt; do git add "$f" && git commit -m "Add $f"; done'
    assert verdict(repo, command) == ("pass", "")
    repo.write("199.txt", LEAK)
    assert "199.txt:1" in verdict(repo, command)[1]


def test_a_short_loop_is_followed_exactly(repo):
    repo.must("touch a b c && echo $LEAK > deploy.env")
    assert verdict(repo, "for f in a b c; do git add $f; git commit -m $f; done") == ("pass", "")
