"""What `install` and `uninstall` share: their options, and carrying out each target in turn."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable

from commit_guard.agents import NAMES, all_agents, load_agent
from commit_guard.agents.agent import LOCAL, PROJECT, USER
from commit_guard.cli import CLEAN, FAILED
from commit_guard.cli.output import print_lines
from commit_guard.core.errors import GuardError, describe
from commit_guard.core.paths import work_tree_around

GATE = "git"
TARGETS = (*NAMES, GATE)
# Each option that suits only some targets: its spelling, and those targets.
LIMITED = {
    "guards": ("--guards", NAMES),
    "extras": ("--with", tuple(agent.name for agent in all_agents() if agent.takes_extras)),
    "attribution": (
        "--keep-attribution or --no-attribution",
        tuple(agent.name for agent in all_agents() if agent.attribution_off),
    ),
    "cloud_source": ("--cloud", tuple(agent.name for agent in all_agents() if agent.runs_in_cloud)),
    "agents_only": ("--agents-only", (GATE,)),
    "everywhere": ("--global", (GATE,)),
    "under": ("--under", (GATE,)),
}


def add_shared_options(parser: ArgumentParser, *, guards: str, extras: str) -> None:
    """`guards` and `extras` are the help for --guards and --with."""
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=", ".join(TARGETS))
    scope = parser.add_mutually_exclusive_group()
    for name, meaning in {
        PROJECT: "the project's settings, which are committed, in place of your own",
        LOCAL: "your own settings for this project alone (claude, auggie)",
    }.items():
        scope.add_argument(
            f"--{name}", dest="scope", action="store_const", const=name, help=meaning
        )
    scope.add_argument(
        "--global", dest="everywhere", action="store_true", help="every repository of yours (git)"
    )
    parser.add_argument("--under", metavar="FOLDER", help="every clone under this folder (git)")
    parser.set_defaults(scope=USER)
    parser.add_argument("--dry-run", action="store_true", help="show the changes, and make none")
    parser.add_argument("--guards", action="store_true", help=guards)
    parser.add_argument(
        "--with", dest="extras", action="append", default=[], metavar="NAME[=COMMAND]", help=extras
    )


def choose_targets(args: Namespace, default: Callable[[Namespace], list[str]]) -> list[str]:
    """The named targets and the other agents of their products, or else the default ones."""
    targets = list(args.targets) or default(args)
    for target in args.targets:
        if target not in TARGETS:
            raise GuardError(f"'{target}' is not a target. Choose from: {', '.join(TARGETS)}.")
        if target != GATE:
            others = load_agent(target).companions
            targets += [name for name in others if args.scope in load_agent(name).files]
    if args.scope != USER and args.targets == [GATE]:
        raise GuardError(f"--{args.scope} is for agents. The gate belongs to one clone.")
    for option, (spelling, suited) in LIMITED.items():
        if getattr(args, option, None) and not set(targets) & set(suited):
            raise GuardError(f"{spelling} is only for: {', '.join(suited)}.")
    return targets


def carry_out(targets: Iterable[str], step: Callable[[str], list[str]]) -> int:
    """Do the step for each target, even after one has failed. Returns the exit status."""
    status = CLEAN
    for target in dict.fromkeys(targets):
        try:
            lines, stream = step(target), sys.stdout
        except (GuardError, OSError) as error:
            lines, stream = f"commit-guard: {target}: {describe(error)}".split("\n"), sys.stderr
            status = FAILED
        print_lines(lines, stream)
    return status


def wants_gate(args: Namespace) -> bool:
    """Whether the gate is a target, where none is named."""
    return bool(args.everywhere or args.under or work_tree_around("."))
