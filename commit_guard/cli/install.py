"""Guard coding agents, and set up the git gate.

With no target: each agent that is found, and the gate in the current repository.
An agent's own attribution is turned off, unless you have set it or the policy allows it.
If the policy wants disclosure, it is set to that trailer.
Installing again repairs the hooks, and keeps what you turned on before.

examples:
  commit-guard install --dry-run
  commit-guard install claude --keep-attribution
  commit-guard install codex gemini --project
  commit-guard install claude --guards --with 'before-commit=make test' --with context
  commit-guard install git --agents-only
  commit-guard install git --global --under ~/code
"""

from argparse import ArgumentParser, Namespace

from commit_guard.agents import NAMES, load_agent
from commit_guard.agents.agent import PROJECT
from commit_guard.cli import install_steps as steps
from commit_guard.core.errors import GuardError
from commit_guard.hook.extras import EXTRAS, parse_extra
from commit_guard.install.agents import setup as agents
from commit_guard.install.agents.attribution import KEEP, OFF
from commit_guard.install.agents.hook_line import require_importable
from commit_guard.install.agents.plan import Options
from commit_guard.install.gate import setup as gate


def configure(parser: ArgumentParser) -> None:
    steps.add_shared_options(
        parser,
        guards="also guard secret files, the network and your work",
        extras=f"add an extra hook (claude): {', '.join(EXTRAS)}",
    )
    parser.add_argument(
        "--cloud",
        dest="cloud_source",
        metavar="PIP_REQUIREMENT",
        help="what cloud sessions install, if not the commit that this copy came from (claude)",
    )
    attribution = parser.add_mutually_exclusive_group()
    for option, choice, meaning in (
        ("--keep-attribution", KEEP, "leave the agent's own trailer and footer on"),
        ("--no-attribution", OFF, "turn them off, even if you set them or the policy allows them"),
    ):
        attribution.add_argument(
            option, dest="attribution", action="store_const", const=choice, help=meaning
        )
    parser.add_argument(
        "--agents-only", action="store_true", help="check only agents' commits and pushes (git)"
    )


def run(args: Namespace) -> int:
    targets = steps.choose_targets(args, _targets_found)
    for extra in args.extras:
        parse_extra(extra)
    if args.scope != PROJECT:
        if args.cloud_source is not None:
            raise GuardError("--cloud needs --project, since cloud sessions read no other file.")
        require_importable()
    status = steps.carry_out(targets, lambda target: _install(target, args))
    if not (status or args.dry_run):
        print("To prove that it works: commit-guard doctor")
    return status


def _targets_found(args: Namespace) -> list[str]:
    names = [agent.name for agent in agents.agents_found(args.scope)]
    has_gate = steps.wants_gate(args)
    how = f"Name one to install it anyway: {', '.join(NAMES)}."
    if not names and not has_gate:
        raise GuardError(f"no coding agent was found, and this is not a git repository. {how}")
    if not names:
        print(f"No coding agent was found. {how}")
    if not has_gate:
        print("This is not a git repository. For the gate, run `commit-guard install git` in one.")
    return [*names, steps.GATE] if has_gate else names


def _install(target: str, args: Namespace) -> list[str]:
    if target != steps.GATE:
        options = Options(args.guards, tuple(args.extras), args.cloud_source, args.attribution)
        return agents.install(load_agent(target), args.scope, options, dry_run=args.dry_run)
    return gate.install(
        ".",
        agents_only=args.agents_only,
        everywhere=args.everywhere,
        under=args.under,
        dry_run=args.dry_run,
    )
