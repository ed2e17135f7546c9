"""Printing the environment, where tokens live, or one variable that is named as a secret."""

import os
import re
from collections.abc import Iterator

from commit_guard.core.paths import folded_names
from commit_guard.core.verdict import DENY, READ, Objection
from commit_guard.hook.guards.arguments import files_read, shows_a_secret
from commit_guard.hook.guards.call import GuardedCall
from commit_guard.hook.guards.one_liners import OneLiner
from commit_guard.hook.guards.paths import word_set
from commit_guard.hook.guards.secret_files import is_secret_name
from commit_guard.shell.command import Command
from commit_guard.shell.options import Options
from commit_guard.shell.syntax import UNKNOWN, Parameter, Simple

RULE = "dump-environment"
REMEDY = (
    "This would print every environment variable, secrets included. Print only the one that you"
    " need, as in `printenv PATH`, or list their names with `compgen -e`."
)
VARIABLE_REMEDY = (
    'This would print a secret. Test whether it is set, as in `test -n "$NAME"`, or hand it'
    " straight to the program that needs it."
)

SHORTEST_SECRET = 8
# The agent's shell may have variables that we lack, so a filter is also tried on these.
USUAL_SECRETS = word_set("""
    ANTHROPIC_API_KEY AWS_SECRET_ACCESS_KEY DB_PASSWORD GITHUB_TOKEN NPM_TOKEN OPENAI_API_KEY
""")
# With these operators, `${NAME...}` gives all of a value that is set.
WHOLE_VALUE = ("", "-", ":-", "=", ":=", "?", ":?")
STAND_IN = "not-yet-known"
ENV_OPTIONS = "u|unset= C|chdir= S|split-string= i|ignore-environment help version"
DECLARERS = word_set("declare export typeset")


def check(guarded: GuardedCall) -> Iterator[Objection]:
    if guarded.call.kind == READ and any(_is_environ(paths[0]) for paths in guarded.target_paths()):
        yield Objection(DENY, RULE, "/proc/*/environ", REMEDY)
    for command in guarded.commands:
        if "environ" in "".join(command.argv + command.reads) and _reads_environ(command):
            yield Objection(DENY, RULE, "/proc/*/environ", REMEDY)
        elif _dumps(command):
            if not _is_filtered_safely(command):
                yield Objection(DENY, RULE, command.name, REMEDY)
        elif not command.captured:
            for name in _variables_printed(command, guarded.call.text):
                if is_secret_name(name):
                    yield Objection(DENY, RULE, name, VARIABLE_REMEDY)


def _is_environ(path: str) -> bool:
    names = folded_names(path)
    return names[:1] == ["proc"] and names[-1] == "environ"


def _reads_environ(command: Command) -> bool:
    return any(map(_is_environ, [*command.reads, *map(command.path, files_read(command))]))


def _dumps(command: Command) -> bool:
    name, arguments = command.name, command.argv[1:]
    if command.code:
        return OneLiner(command).prints_environment()
    if name.endswith(("awk", "jq")):
        pattern = r"\bin +ENVIRON\b" if "awk" in name else r"^\s*(?:env|\$ENV)\s*(?:$|\|)"
        return any(re.search(pattern, word) for word in arguments)
    if name == "env":
        options = Options(ENV_OPTIONS, arguments, in_order=True)
        is_spared = options.any("ignore-environment split-string help version")
        return not is_spared and all("=" in word for word in options.operands)
    if name == "printenv":
        return {*arguments} <= {"-0", "--null", "--"}
    if name in DECLARERS:
        return all(word[:1] == "-" and not word.strip("-px") for word in arguments)
    if name == "set":
        return not arguments
    if name == "ps":  # `ps -e` lists every process, but `ps e` adds their environments
        letters = "".join(arguments[:1])
        return "-E" in arguments or (letters.isalpha() and "e" in letters.partition("o")[0])
    return name == "cmd" and " ".join(arguments).lower().lstrip("/") == "c set"


def _is_filtered_safely(command: Command) -> bool:
    """Whether no secret comes out of the pipeline, as with `env | cut -d= -f1`."""
    if command.argv[1:] or command.name not in ("env", "printenv") or not command.piped_to:
        return False
    variables = dict.fromkeys(USUAL_SECRETS, STAND_IN) | dict(os.environ) | command.environment
    text = "\n".join(f"{name}={value or ''}" for name, value in variables.items())
    return not shows_a_secret(text, command.piped_to)


def _variables_printed(command: Command, line: str) -> list[str]:
    name, arguments = command.name, command.argv[1:]
    if command.code:
        return OneLiner(command).variables_printed()
    if name == "printenv" or (name in DECLARERS and "-p" in arguments):
        return arguments
    if name not in ("echo", "printf"):
        return []
    printed = " ".join(arguments)
    words = command.node.words if isinstance(command.node, Simple) else []
    # A value may have come through other variables. One that we lack may be set for the agent.
    found = [
        variable
        for variable, value in os.environ.items()
        if len(value) >= SHORTEST_SECRET and value in printed and variable in line
    ]
    variables = [part for word in words for part in word if isinstance(part, Parameter)]
    whole = [it.name for it in variables if it.name.isupper() and it.operator in WHOLE_VALUE]
    return found + whole if UNKNOWN in printed else found
