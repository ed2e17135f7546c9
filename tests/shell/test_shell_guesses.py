"""What the reader makes of things that it cannot know. `?` stands for UNKNOWN here."""

import os

import pytest
from shell_oracle import Oracle

from commit_guard.shell.files import resolved
from commit_guard.shell.syntax import UNKNOWN

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the expected paths are POSIX")


@pytest.fixture
def oracle(tmp_path):
    return Oracle(tmp_path)


def seen(oracle, text, field=lambda call: " ".join(call.arguments)):
    """What `rec` gets, over all the readings."""
    calls = [call for shell in oracle.read(text) for call in shell.calls]
    return {field(call).replace(UNKNOWN, "?").replace(str(oracle.work), ".") for call in calls}


@pytest.mark.parametrize(
    "text",
    [
        "f() { maybe || return 1; }; f || rec hit",
        "(maybe || exit 1; true) || rec hit",
        "if maybe || false; then :; else rec hit; fi",
        'x=; maybe && x=1; [ -n "$x" ] || rec hit',
        "program=rec; maybe && program=echo; $program hit",
        '[ "$(maybe && echo y)" = y ] || rec hit',
        "while maybe; do exit; done; rec hit",
        "for f in $(maybe; date); do exit; done; rec hit",
        "n=0; while maybe; do n=$((n + 1)); [ $n = 7 ] && rec hit; done",
        "n=0; while true; do n=$((n + 1)); [ $n = 7000 ] && rec hit; done",
        "alias rec=echo; rec hit",
        "echo() { rec hit; }; maybe || echo",
        "bash -ec 'maybe; true' || rec hit",
        "maybe && touch out; [ -f out ] || rec hit",
        "maybe && mkdir made; cd made || rec hit",
        'x=$(date); : "${x:-$(rec hit)}"',
        ": ${!name[$(rec hit)]} $(( $(rec hit) ))",
        "[[ $(rec hit) =~ ^(a|b c)+$ ]]",
        "ls @(a|$(rec hit))",
        "echo x | tee >(rec hit)",
        "rec hit < missing",
        "files=($(date)); [ ${#files[@]} -gt 1 ] && rec hit",
        'declare -A m=([k]=v); [ "${m[k]}" = v ] && rec hit',
        "case $(date) in a*) ;; *) rec hit;; esac",
        "noglob nocorrect rec hit &!",
        "sudo -u me timeout 5 uv run --with x xvfb-run -a rec hit",
        "doppler run --project p -- rec hit",
        "find . -name x -exec rec hit ';'",
    ],
)
def test_a_command_that_may_run_is_reached(oracle, text):
    assert seen(oracle, text) == {"hit"}


@pytest.mark.parametrize(
    ("text", "folders"),
    [
        ("maybe && cd sub; rec $PWD; [ x ]", {"./sub", "."}),
        ("if maybe; then cd sub; else cd other; fi; maybe || rec", {"./sub", "./other"}),
        ('cd "$(date)"; rec', {"/?"}),
        ('cd "$(date)"; cd ..; rec', {"/?"}),
        ('cd "$(date)"; cd ~/work; rec', {"."}),
        ("make; cd built; rec", {"/?"}),
        ("pushd sub; pushd +1; rec", {"/?"}),
    ],
)
def test_the_folder(oracle, text, folders):
    assert seen(oracle, text, lambda call: call.cwd.removesuffix("/.")) == folders


@pytest.mark.parametrize(
    "text",
    [
        "maybe && rec a && rec b",
        "maybe || exit 1; rec",
        "maybe || { echo 'It failed' >&2; exit 1; }; rec",
        "set -euo pipefail; maybe; maybe | maybe; rec",
        "if maybe; then rec; else echo 'Nothing to do'; fi",
    ],
)
def test_usual_commands_need_one_reading(oracle, text):
    assert len(oracle.read(text)) == 1


def stdin_of(oracle, text):
    (stdin,) = seen(oracle, text, lambda call: call.stdin)
    return stdin


@pytest.mark.parametrize(
    "program", ["fold -w 72", "awk NF", "sed 2,3d", "sort | uniq", "perl -p tidy.pl"]
)
def test_typed_lines_survive_a_filter_that_we_do_not_follow(oracle, program):
    stdin = stdin_of(oracle, f"printf 'Subject\\n\\nSigned: Someone\\n' | {program} | rec -in")
    assert "\nSigned: Someone\n" in stdin
    assert stdin.startswith("?")


@pytest.mark.parametrize(
    "text",
    [
        "cat a.txt | awk '{print $1}'",
        "echo typed | sha256sum",
        "echo typed | login",
        "echo 'a\nb' | gpg -e",
    ],
)
def test_a_file_or_a_password_or_what_is_encrypted_does_not(oracle, text):
    assert stdin_of(oracle, f"{text} | rec -in") == "?"


@pytest.mark.parametrize(
    "text",
    [
        "for x (a b) rec hit",
        "repeat 1 { rec hit }",
        "if true; then rec hit | (",
        "rec 'hit",
        'echo "$(cat <<\'E\'\nSay "no\nrec no\nE\n)" && rec hit',
    ],
)
def test_the_rough_reading_finds_each_command_and_no_line_of_text(oracle, text):
    (call,) = oracle.read(text, "rough")[0].calls
    assert call.arguments[0].lstrip("'") == "hit"


def test_known_text_beside_unknown_text_is_kept(oracle):
    assert seen(oracle, 'rec "Release $(date): $NOT_SET done"') == {"Release ?: ? done"}


def test_the_echo_of_sh_reads_escapes(oracle):
    assert stdin_of(oracle, r"""sh -c 'echo "a\nb"' | rec -in""") == "a\nb\n"


@pytest.mark.parametrize(
    ("dialect", "text"),
    [
        ("bash", text)
        for text in (
            *("cd nowhere", "echo x > nowhere/out", "rec < missing", "x=$(cat missing)"),
            *("[ -f missing ]", "cp missing out", "x=ab; rec ${x/a/b}", "x=ab; rec ${x:1}"),
            *("alias g=rec", "exec > out", "rec 3> out", "shopt -s nocaseglob", "a=(1 2); a[1]=x"),
            *("read a b <<< 'x y'", "mapfile a < a.txt", "declare -n a=b", "fish -c rec"),
            *("bash -ec 'false; rec'", "V=1 eval rec", "((n++))"),
            *("while maybe; do cd ..; done", "f() { local x; }; f", "a=(1 2); rec ${a[1]}"),
            "for x in " + "a " * 2000 + "; do rec; done",
        )
    ]
    + [
        ("zsh", text)
        for text in (
            *("rec none*", "f=a/b; rec $f:h", 'f=a/b; rec "$f:t"', "x='a b'; rec ${=x}"),
            *("x='a b'; rec $=x", "x=ab; rec $x[1]", "rec *(N)", "setopt nullglob", "rec >a >b"),
        )
    ]
    + [
        ("powershell", text)
        for text in (
            *("cd nowhere", "rec ('{0}' -f 'a')", "sal g rec", "function f { rec }"),
            *("1 | % { rec }", "rec $x.Length", "Copy-Item a.txt out -Exclude x"),
        )
    ],
    ids=lambda value: value[:30],
)
def test_what_is_not_followed_causes_doubt(oracle, dialect, text):
    assert oracle.read(text, dialect)[0].doubts


@pytest.mark.parametrize(
    "text",
    [
        "cd sub && rec a 2>&1 | tail -3; false; grep -q nothing a.txt || rec; cat missing",
        'x=$(date); rec "${x:0:7}" $((1 + 2)); for i in {1..30}; do sleep 1; done',
        "t=$(mktemp); trap 'rm $t' EXIT; [ a = b ]; until maybe; do sleep 1; done",
    ],
)
def test_ordinary_steps_cause_none(oracle, text):
    assert not any(shell.doubts for shell in oracle.read(text))


def test_a_command_knows_what_it_is_piped_to(oracle):
    (shell,) = oracle.read('nice cat a.txt | cut -d"$(pwd)" | sort > out | wc')
    pipes = {it.name: it.piped_to.name for it in shell.commands if it.piped_to}
    assert pipes == {"nice": "cut", "cat": "cut", "cut": "sort"}


def test_a_path_gets_the_letter_case_of_the_disk(tmp_path, monkeypatch):
    (tmp_path / "src").mkdir()
    (tmp_path / "src/README.md").touch()
    typed, stored = "Src/readme.MD", str(tmp_path / "src/README.md")
    if not (tmp_path / typed).exists():
        assert resolved(typed, str(tmp_path)) == str(tmp_path / typed)
        monkeypatch.setattr(
            os.path, "lexists", lambda path: stored.lower().startswith(path.lower())
        )
    assert resolved(typed, str(tmp_path)) == stored


def test_reading_changes_no_file(oracle):
    before = sorted(oracle.root.rglob("*"))
    (shell,) = oracle.read("echo x > out; mkdir made; rm -r sub; mv a.txt made; x=$(touch ran)")
    assert sorted(oracle.root.rglob("*")) == before
    assert shell.files.text(str(oracle.work / "made/a.txt")) == "one\ntwo words\n"
