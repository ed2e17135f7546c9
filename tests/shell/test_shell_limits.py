"""Huge, endless and broken commands end in a result or in Unreadable, and nothing else."""

import subprocess
import sys

import pytest
from support import PROJECT

from commit_guard.shell import LONGEST_COMMAND, budget, readings
from commit_guard.shell.syntax import UNKNOWN, Unreadable

LINE = "text with 'quotes', (brackets) and # signs\n"
READABLE = {
    "long here-document": f'last "$(cat <<EOF\n{LINE * 10_000}EOF\n)"',
    "long word": "last " + "x" * 1_900_000,
    "many continuations": "last " + "x\\\n" * 5000,
    "long chain": "a && " * 2000 + "last",
    "many assignments": "".join(f"v{number}=1; " for number in range(2000)) + "last",
    "many appends": "echo some text >> out; " * 1000 + "last",
    "long elif chain": "if false; then :; " + "elif false; then :; " * 1000 + "else last; fi",
    "nested loops": "for i in {1..99}; do " * 6 + ":" + "; done" * 6 + "; last",
    "many writes": "for i in {1..10}; do tee" + " out" * 1500 + "; done" + "; last",
    "brace bomb": "last " + "{a,b}" * 60,
    "huge sequence": "last {1..99999999999999}",
    "endless loop": "while true; do x=$x.; done; last",
    "slow pattern": f"echo {'a' * 5000} | grep -E 'a*a*a*a*a*b'; last",
    "long path": "cd " + "a/" * 100_000 + "; last",
    "half a surrogate pair": "cat \ud800 > \udc00; last",
    "long number": f"exit {'9' * 5000} | shift {'9' * 5000}; last $(({'9' * 5000})) ${{²}}",
}
UNREADABLE = {
    "too long": "x" * (LONGEST_COMMAND + 1),
    "nested subshells": "( " * 5000 + "x" + " )" * 5000,
    "nested substitutions": "echo " + '"$(' * 5000 + ')"' * 5000,
    "nested defaults": "echo " + "${x:-" * 5000 + "}" * 5000,
    "nested arithmetic": "echo " + "$((" * 5000 + "))" * 5000,
    "doubling text": "x=ab; " + "x=$x$x; " * 60,
    "doubling array": "x=(a); " + 'x=("${x[@]}" "${x[@]}"); ' * 60,
    "doubling file": "echo x > out; " + "cat out out >> out; " * 60,
    "fork bomb": ":(){ :|:& };:",
    "endless eval": 'x=\'eval "$x"\'; eval "$x"',
    "endless function": 'f() { : "${a:-"${b:-"${c:-$(f)}"}"}"; }; f',
    "many branches": "a || b; " * 500,
    "many wrappers": "env " * 5000 + "x",
    "open quote": "echo 'x",
    "open substitution": "echo $(x",
    "no fi": "if x; then y",
    "stray operator": "x && && y",
}
UNREADABLE_POWERSHELL = {
    "nested groups": "(" * 5000 + "1" + ")" * 5000,
    "nested blocks": "& {" * 5000 + "}" * 5000,
    "nested strings": '"$(' * 5000 + ')"' * 5000,
    "doubling text": "$x = 'ab'; " + '$x = "$x$x"; ' * 60,
    "doubling array": "$x = 1, 2; " + "$x += $x; " * 60,
    "endless script": "$b = 'iex $b'; iex $b",
    "open here-string": "@'\ntext\n  '@",
}


@pytest.mark.parametrize("name", READABLE)
def test_a_large_command_is_read_to_its_end(tmp_path, name):
    shell = next(readings(READABLE[name], str(tmp_path)))
    assert shell.commands[-1].name == "last"


@pytest.mark.parametrize(
    "name", [*UNREADABLE, *(f"PowerShell: {x}" for x in UNREADABLE_POWERSHELL)]
)
def test_a_command_past_the_limits_is_refused(tmp_path, monkeypatch, name):
    monkeypatch.setattr(budget, "MOST_STEPS", 20_000)
    shell, _, key = name.rpartition(": ")
    text = (UNREADABLE_POWERSHELL if shell else UNREADABLE)[key]
    with pytest.raises(Unreadable):
        list(readings(text, str(tmp_path), dialect=shell.lower() or "bash"))


def test_a_word_with_too_many_forms_is_unknown(tmp_path):
    assert next(readings(READABLE["brace bomb"], str(tmp_path))).commands[0].argv[1:] == [UNKNOWN]


def test_a_syntax_error_names_its_line(tmp_path):
    with pytest.raises(Unreadable, match="`done` was expected on line 3"):
        list(readings("true\nfor x in a; do\nb; fi", str(tmp_path)))


def test_a_usual_command_loads_nothing_slow():
    code = (
        "import sys; from commit_guard.shell import readings;"
        "list(readings('cd . && git commit -m \"$(cat <<EOF\\nx\\nEOF\\n)\" 2>&1 | tail -3', '.'));"
        "print(*sys.modules)"
    )
    done = subprocess.run(
        [sys.executable, "-S", "-c", code], cwd=PROJECT, capture_output=True, text=True, check=True
    )
    assert not {"re", "typing", "commit_guard.shell.powershell"} & {*done.stdout.split()}
