"""The PowerShell reader, with real pwsh as the judge."""

import base64
import os
import random
import shutil

import pytest
from shell_grammars import POWERSHELL, POWERSHELL_BRANCHING, generate, numbered, some_failing
from shell_oracle import Oracle, examples, missed, same_calls

from commit_guard.shell.syntax import UNKNOWN

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the recorder is a shell script")
needs_pwsh = pytest.mark.skipif(not shutil.which("pwsh"), reason="pwsh is not on PATH")

ENCODED = base64.b64encode("cd sub; rec 'é'".encode("utf-16-le")).decode()
EXAMPLES = [text.replace("ENCODED", ENCODED) for text in examples("powershell")]


@pytest.fixture(scope="module")
def oracle(tmp_path_factory):
    return Oracle(tmp_path_factory.mktemp("pwsh"))


@pytest.fixture(scope="module")
def real_examples(oracle):
    return dict(
        zip(EXAMPLES, oracle.run_powershell([(text, "") for text in EXAMPLES]), strict=True)
    )


@needs_pwsh
@pytest.mark.registry
@pytest.mark.parametrize("text", EXAMPLES, ids=lambda text: text[:40])
def test_the_first_reading_is_what_pwsh_does(oracle, real_examples, text):
    assert real_examples[text]
    assert oracle.read(text, "powershell")[0].calls == real_examples[text]


@needs_pwsh
@pytest.mark.registry
def test_what_we_claim_to_know_is_what_pwsh_does(oracle):
    scripts = [(generate(POWERSHELL, random.Random(seed)), "") for seed in range(50)]
    calls = []
    for (text, _), real in zip(scripts, oracle.run_powershell(scripts), strict=True):
        shells = oracle.read(text, "powershell")
        assert any(same_calls(shell.calls, real) for shell in shells), text
        calls += shells[0].calls
    # Knowing nothing would agree with anything.
    assert sum(UNKNOWN in call.text() for call in calls) < len(calls) / 10


@needs_pwsh
@pytest.mark.registry
def test_whichever_steps_fail_some_reading_has_each_command(oracle):
    chance = random.Random(0)
    texts = [numbered(generate(POWERSHELL_BRANCHING, chance)) for _ in range(30)]
    scripts = [(text, some_failing(text, chance)) for text in texts]
    for text, real in zip(texts, oracle.run_powershell(scripts), strict=True):
        assert not missed(oracle.read(text, "powershell"), real), text


@pytest.mark.parametrize(
    "text",
    [
        "rec.exe hit",
        "& 'C:\\Program Files\\Tools\\Rec.EXE' hit",
        "REC hit",
        "rec --% hit",
        "cmd /c rec hit",
        "cmd.exe /d /s /c 'set X=1&& cd /d .\\sub && call rec \"hit\" 2>nul'",
        "powershell.exe -NoLogo rec hit",
        "'rec hit' | pwsh -Command -",
        "Get-ChildItem | Where-Object { $_.Name -match 'x' } | ForEach-Object { rec hit }",
        "Measure-Command { rec hit }",
        "Start-Job { rec hit } | Wait-Job",
        "$n = 0; while (Get-Random) { $n++; if ($n -eq 7) { rec hit } }",
        "try { maybe; exit } catch { rec hit }",
        "if (-not (date)) { exit }; rec hit",
    ],
)
def test_a_command_that_may_run_is_reached(oracle, text):
    shells = oracle.read(text, "powershell")
    assert {call.arguments for shell in shells for call in shell.calls} == {("hit",)}


@pytest.mark.parametrize(
    "text",
    [
        "pwsh -NoProfile -Command 'Set-Location .\\sub; rec é'",
        f"powershell.exe -EncodedCommand {ENCODED}",
        "echo 'cd sub; rec é' > out.ps1; pwsh -File out.ps1",
        "cmd //c 'cd sub & rec é'",
    ],
)
def test_bash_can_start_it(oracle, text):
    (call,) = oracle.read(text)[0].calls
    assert (call.arguments, call.cwd) == (("é",), str(oracle.work / "sub"))


@pytest.mark.parametrize(
    ("text", "reads", "writes", "removes"),
    [
        ("Get-Content .\\sub\\e.txt", ["sub/e.txt"], [], []),
        ("type -Path a.txt, b.txt -Tail 1", ["a.txt", "b.txt"], [], []),
        ("'x' | Out-File -Append sub\\out", [], ["sub/out"], []),
        ("echo x > sub\\out 2> $null", [], ["sub/out"], []),
        ("ni -Path sub -Name out", [], ["sub/out"], []),
        ("del -Recurse -Force .\\sub", [], [], ["sub"]),
        ("copy a.txt sub", ["a.txt"], ["sub/a.txt"], []),
        ("move a.txt -Destination out", [], ["out"], ["a.txt"]),
        ("Remove-Item a.txt -WhatIf", [], [], []),
    ],
)
def test_commands_tell_which_files_they_touch(oracle, text, reads, writes, removes):
    (shell,) = oracle.read(text, "powershell")
    for field, names in (("reads", reads), ("writes", writes), ("removes", removes)):
        touched = [path for command in shell.commands for path in getattr(command, field)]
        assert touched == [str(oracle.work / name) for name in names]
