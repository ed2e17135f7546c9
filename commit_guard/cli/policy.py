"""Show the policy in force here, each value with the files that set it.

examples:
  commit-guard policy
  commit-guard policy --config ../team.toml --format json
"""

import json
from argparse import ArgumentParser, Namespace
from typing import Any

from commit_guard.api import trust
from commit_guard.checks import run_checks
from commit_guard.cli import CLEAN
from commit_guard.cli.output import add_config_option
from commit_guard.core.policy.keys import KEYS
from commit_guard.install.agents.setup import are_guards_installed
from commit_guard.report.printing import masked, print_document
from commit_guard.report.text import inert

VALUE_WIDTH = 44


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--format", choices=("text", "json"), default="text")
    add_config_option(parser)


def run(args: Namespace) -> int:
    policy = trust.for_person(".", args.config)
    run_checks([], policy)  # only the checks know whether the rules that it names exist
    has_guards = are_guards_installed()
    settings: dict[str, dict[str, Any]] = {}
    for key in KEYS:
        settings[key] = {
            "value": policy.value(key),
            "sources": policy.sources.get(key, []),
            "fixed": policy.is_fixed(key),
            "in_force": has_guards or not key.startswith("guards."),
        }
    if args.format == "json":
        print_document(masked(json.dumps({"policy": settings}, indent=2)))
        return CLEAN
    for key, setting in settings.items():
        assignment = f"{key} = {json.dumps(setting['value'], ensure_ascii=False)}"
        source = ", ".join(setting["sources"]) or "default"
        if setting["fixed"]:
            source += " (cannot be loosened)"
        if not setting["in_force"]:
            source += " (off: not installed. See `commit-guard install --guards`)"
        print(inert(f"{assignment:{VALUE_WIDTH}}  # {source}"))
    return CLEAN
