"""Remove what `install` added, and nothing else.

With no target: every agent's hooks, and the gate in the current repository.
With --guards or --with, only those go, and commits stay guarded.

examples:
  commit-guard uninstall
  commit-guard uninstall claude --project
  commit-guard uninstall claude --guards --with format
"""

from argparse import ArgumentParser, Namespace

from commit_guard.agents import all_agents, load_agent
from commit_guard.agents.agent import USER, Agent
from commit_guard.cli import install_steps as steps
from commit_guard.hook.extras import require_known
from commit_guard.install.agents import cloud
from commit_guard.install.agents import setup as agents
from commit_guard.install.agents.files import expects_our_hook, mentions_us, settings_path
from commit_guard.install.agents.plan import Options
from commit_guard.install.gate import setup as gate


def configure(parser: ArgumentParser) -> None:
    steps.add_shared_options(
        parser,
        guards="remove only the opt-in guards",
        extras="remove only this extra hook (claude)",
    )


def run(args: Namespace) -> int:
    targets = steps.choose_targets(args, _every_target)
    for name in {extra.partition("=")[0] for extra in args.extras} - {cloud.NAME}:
        require_known(name)
    return steps.carry_out(targets, lambda target: _uninstall(target, args))


def _every_target(args: Namespace) -> list[str]:
    suited = [agent for agent in all_agents() if args.scope in agent.files]
    if args.extras and not args.guards:
        return [agent.name for agent in suited if agent.takes_extras]
    # With none installed, each says so, which shows where we looked.
    installed = [agent for agent in suited if _has_our_hooks(agent)]
    names = [agent.name for agent in installed or suited]
    has_gate = args.scope == USER and not args.guards and steps.wants_gate(args)
    return [*names, steps.GATE] if has_gate else names


def _has_our_hooks(agent: Agent) -> bool:
    paths = {scope: settings_path(agent, scope) for scope in agent.files}
    return any(
        mentions_us(path) or expects_our_hook(agent, scope, path) for scope, path in paths.items()
    )


def _uninstall(target: str, args: Namespace) -> list[str]:
    if target == steps.GATE:
        return gate.uninstall(
            ".", everywhere=args.everywhere, under=args.under, dry_run=args.dry_run
        )
    options = Options(args.guards, tuple(args.extras))
    return agents.uninstall(load_agent(target), args.scope, options, dry_run=args.dry_run)
