#!/usr/bin/env python3
"""Feed mangled input to one of the readers. Nothing that is generated here is ever run.

    python scripts/fuzz.py bash|zsh|rough|powershell [--seconds N] [--seed N]

A reader may refuse its input with a GuardError. Any other exception is a fault, and so is an input
that takes more than ten seconds. Exits 1 if there was a fault.
"""

from __future__ import annotations

import argparse
import random
import signal
import sys
import tempfile
import time
import traceback
from collections.abc import Callable
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests" / "shell"))

import shell_grammars as grammars

from commit_guard.core.errors import GuardError
from commit_guard.shell import readings
from commit_guard.shell.powershell.cmdlets import BY_NAME
from commit_guard.shell.programs import MODULES, programs_in

LONGEST_SECONDS = 10
SIGNS = [
    *"'\"`\\$(){}[]<>|&;#*?~!=%@,:-+/^. \t\n\r\0é²٣\ud800\ufdd0",
    *"$( ${ $(( )) <<EOF EOF <<- <<< $' <( >& 2>&1 ;; [[ ]] && || .. -- - -c -n -e -I -1 0".split(),  # noqa: SIM905
    *("9" * 30, "9" * 5000, "\\x", "\\U99999999", "\\ud800", "%*s", "[z-a]", "[[:x:]]", "/", "''"),
]
POWERSHELL_SIGNS = "@' '@ @\" \"@ @( @{ :: <# #> --% $_ $env: -f -join -split -Path ++".split()  # noqa: SIM905


def mangle(text: str, signs: list[str], chance: random.Random) -> str:
    for _ in range(chance.choice([1, 1, 2, 4, 10])):
        start = chance.randrange(len(text) + 1)
        end = start + chance.choice([0, 0, 1, 1, 3, 20])
        source = chance.randrange(len(text) + 1)
        copied = text[source : source + chance.randrange(30)]
        new = chance.choice([chance.choice(signs), f" {chance.choice(signs)} ", "", copied])
        text = text[:start] + new * chance.choice([1] * 30 + [2, 50, 2000]) + text[end:]
    return text[:200_000]


def odd_call(names: list[str], signs: list[str], chance: random.Random) -> str:
    """A command that we model, with arguments that are quoted so that they reach it."""
    words = (
        "".join(chance.choices(signs, k=chance.randint(1, 3))) for _ in range(chance.randrange(5))
    )
    quoted = (word if word[1:].isalnum() else "'" + word.replace("'", "") + "'" for word in words)
    return " ".join([chance.choice(["", "echo 'a b' |"]), chance.choice(names), *quoted])


def bash_input(chance: random.Random) -> str:
    programs = [name for module in MODULES for name in programs_in(module)]
    if chance.random() < 0.3:
        options = [f"-{letter}" for letter in "acdefnprtvEILS"]
        return odd_call(programs, [*SIGNS, *options, "s/a/b/", "/c", "x"], chance)
    text = grammars.START + grammars.generate(grammars.BASH, chance, "statement")
    return mangle(text, [*SIGNS, *programs], chance)


def powershell_input(chance: random.Random) -> str:
    signs = SIGNS + POWERSHELL_SIGNS * 2
    if chance.random() < 0.3:
        return odd_call([*BY_NAME, *["cmd /c", "pwsh"] * 10], signs, chance)
    text = grammars.generate(grammars.POWERSHELL, chance, "statement")
    return mangle(grammars.POWERSHELL_START + text, [*signs, *BY_NAME], chance)


def one_case(reader: str, chance: random.Random, folder: str) -> tuple[str, Callable[[], object]]:
    text = powershell_input(chance) if reader == "powershell" else bash_input(chance)
    return text, lambda: list(readings(text, folder, dialect=reader))


def give_up(*_: object) -> None:
    raise RuntimeError("it took too long")


def fuzz(reader: str, seconds: float, seed: int, folder: str) -> int:
    faults: set[str] = set()
    count = refused = 0
    slowest = 0.0
    signal.signal(signal.SIGVTALRM, give_up)
    while time.process_time() < seconds:
        text, read = one_case(reader, random.Random(f"{seed}/{count}"), folder)
        count, start = count + 1, time.process_time()
        signal.setitimer(signal.ITIMER_VIRTUAL, LONGEST_SECONDS)
        try:
            read()
        except GuardError:
            refused += 1
        except Exception as error:
            last = traceback.extract_tb(error.__traceback__)[-4:]
            place = " > ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in last)
            if place not in faults:
                print(f"input {count - 1}: {error!a:.200} in {place}\n    {ascii(text)[-300:]}")
            faults.add(place)
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        slowest = max(slowest, time.process_time() - start)
    print(f"{count} inputs, {refused} refused, {len(faults)} faults. Slowest: {slowest:.2f} s.")
    return bool(faults)


def main() -> int:
    parser = argparse.ArgumentParser(description="Fuzz one of the readers.")
    parser.add_argument("reader", choices=("bash", "zsh", "rough", "powershell"))
    parser.add_argument("--seconds", type=float, default=180, help="of processor time")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        return fuzz(args.reader, args.seconds, args.seed, folder)


if __name__ == "__main__":
    sys.exit(main())
