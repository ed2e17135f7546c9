"""The shell text that gets installed."""

from __future__ import annotations

import shlex
from functools import partial
from importlib.resources import files

from commit_guard.agents.markers import agent_markers
from commit_guard.core.paths import machine_folder
from commit_guard.gate import SKIP_VARIABLE
from commit_guard.gate.installed import (
    ASIDE_SUFFIX,
    BLOCK_END,
    COMMIT_EVENT,
    EVENTS,
    FORWARDING_FOLDER,
    GLOBAL_START,
    MESSAGE_EVENTS,
)

# 127 is what sh reports for a missing program, and the script treats both alike.
LAUNCHER = """try: from commit_guard.cli import main
except ImportError: raise SystemExit(127)
main()"""

# Hooks name no path of this machine: they work in a moved repository, and are safe to share.
FIND_COMMON = (
    'guard_common=${GIT_DIR:-.git}; [ ! -f "$guard_common/commondir" ] ||'
    ' guard_common=$guard_common/../..; [ -f "$guard_common/config" ] ||'
    " guard_common=$(git rev-parse --git-common-dir 2>/dev/null) || :"
)
FIND_LOCAL_SCRIPT = "guard_script=$guard_common/commit-guard/gate.sh"
RUN_SCRIPT = '[ ! -f "$guard_script" ] || . "$guard_script"'
IS_PREPARED = '[ "$1" = prepared ]'
READ_THE_REST = """guard_refs=$(printf '%s\\n' "$guard_refs" "$guard_more" && cat)"""
# A fetch's calls, and those about names such as ORIG_HEAD, cost no further process.
MAY_ADD_COMMITS = (
    "case $guard_refs in *' refs/remotes/'*) false ;; *refs/* | *' HEAD'* | */HEAD*) ;;"
    " *) false ;; esac"
)

HEADING = "# >>> commit-guard: does nothing unless `commit-guard install git` was run in this clone"
CHECK = """\
if {when}IFS= read -r guard_refs; then
	if IFS= read -r guard_more; then
		{read_the_rest}
	fi
	{unless}(
		{run_script}
	) <<GUARD || exit 1
$guard_refs
GUARD
{lfs}	exec <<GUARD # the rest of this hook gets the same input
$guard_refs
GUARD
fi
"""
NEVER_FAILS = """\
(
		{run_script}
) </dev/null || :
"""
LFS = """\
	# Git LFS cannot add its own hook while this file is here.
	if command -v git-lfs >/dev/null && [ -d "$(git rev-parse --git-common-dir)/lfs/objects" ]; then
		printf '%s\\n' "$guard_refs" | git lfs pre-push "$@" || exit 1
	fi
"""
# A hook that was moved aside keeps its name and its depth, and links give it its neighbours, so
# whatever it works out from $0 still holds.
PREVIOUS = """\
guard_hooks=$(CDPATH='' cd -P -- "$(dirname -- "$0")" && pwd)
for guard_file in "$guard_hooks"/*; do
	guard_name=${{guard_file##*/}}
	case $guard_name in
	pre-push | reference-transaction | *commit-msg | *.sample | *.legacy) continue ;;
	esac
	[ -e "$guard_hooks{suffix}/$guard_name" ] ||
		ln -s "../${{guard_hooks##*/}}/$guard_name" "$guard_hooks{suffix}/" 2>/dev/null
done
[ ! -x "$guard_hooks{suffix}/{name}" ] || exec "$guard_hooks{suffix}/{name}" "$@"
"""
# The `-` tells a file that we made from a user's hook that holds nothing but its first line.
OWN_FIRST_LINE = b"#!/bin/sh -\n"
FORWARDER_MARK = (
    "# commit-guard: run the project's own hook, from the folder that its config names."
)
# Holds that folder, for the hooks that git starts too often for each to ask git.
FOLDER_NOTE = "project-folder"
FREQUENT_HOOKS = (COMMIT_EVENT, "post-index-change")
FORWARD = """\
{mark}
guard_note=${{0%/*}}/{note} guard_noted=''
[ ! -f "$guard_note" ] || IFS= read -r guard_noted <"$guard_note"
guard_hooks={known}
if [ -z "$guard_hooks" ]; then
	guard_hooks=${{0%/*}}/../../hooks
	while IFS= read -r guard_value; do
		case $guard_value in *{own_folder} | .end) ;; *) guard_hooks=$guard_value ;; esac
	done <<GUARD
$(git config --type=path --get-all core.hooksPath; echo .end)
GUARD
	[ "$guard_hooks" = "$guard_noted" ] || printf '%s\\n' "$guard_hooks" 2>/dev/null >"$guard_note"
fi
guard_hook=$guard_hooks/{name}
{new_work_tree}# The project's hook may hold the gate's lines too.
[ ! -x "$guard_hook" ] || {{ export guard_done=$$ && exec "$guard_hook" "$@"; }}
"""
NEW_WORK_TREE = """\
# For a new work tree, git takes this hook from the old one.
case $1 in *[!0]*) ;; *) [ -x "$guard_hook" ] || guard_hook=${0%/*}/../../../$guard_hook ;; esac
"""


def gate_script(python: str, *, agents_only: bool, everywhere: bool) -> str:
    text = files(__package__).joinpath("gate.sh").read_text(encoding="utf-8")
    for name, value in {
        "AGENTS_ONLY": "1" if agents_only else "''",
        "AGENT_MARKERS": "".join(f"${marker}" for marker in agent_markers()),
        "SKIP": SKIP_VARIABLE,
        "LAUNCHER": shlex.quote(LAUNCHER),
        "INSTALL_OPTIONS": install_options(agents_only=agents_only, everywhere=everywhere),
        "MACHINE_FOLDER": shlex.quote(machine_folder()),
        "PYTHON": shlex.quote(python),
    }.items():
        text = text.replace(f"@{name}@", value)
    return text


def install_options(*, agents_only: bool, everywhere: bool) -> str:
    return (" --agents-only" if agents_only else "") + (" --global" if everywhere else "")


def block(event: str, *, alone: bool = False, previous: str | None = None) -> bytes:
    """The lines for a hook file: one that is ours `alone`, or that replaces `previous`."""
    steps = [f"guard_event={event} guard_config=", *FIND_COMMON.split("; ")]
    run_script = "\n\t\t".join([*steps, FIND_LOCAL_SCRIPT, RUN_SCRIPT])
    check = partial(CHECK.format, read_the_rest=READ_THE_REST, run_script=run_script)
    if event not in EVENTS:
        text = NEVER_FAILS.format(run_script=run_script)
    elif event == COMMIT_EVENT:
        text = check(when=f"{IS_PREPARED} && ", unless=f"! {MAY_ADD_COMMITS} || ", lfs="")
    else:
        text = check(when="", unless="", lfs=LFS if alone else "")
    if previous:
        text += PREVIOUS.format(suffix=ASIDE_SUFFIX, name=previous)
    return f"{HEADING}\n{text}{BLOCK_END}\n".encode()


def forwarder(name: str) -> bytes:
    """A whole hook file that runs the gate, if this hook is one of its own, then the project's."""
    gate = block(name, alone=True) if name in (*EVENTS, *MESSAGE_EVENTS) else b""
    forward = FORWARD.format(
        mark=FORWARDER_MARK,
        note=FOLDER_NOTE,
        known="$guard_noted" if name in FREQUENT_HOOKS else "''",
        own_folder=FORWARDING_FOLDER,
        name=name,
        new_work_tree=NEW_WORK_TREE if name == "post-checkout" else "",
    )
    return OWN_FIRST_LINE + gate + forward.encode()


def config_command(event: str, global_script: str | None = None) -> str:
    """The same as a hook file's lines, on one line."""
    steps = [f"{GLOBAL_START}{shlex.quote(global_script)}"] if global_script else []
    run_script = RUN_SCRIPT
    if event == COMMIT_EVENT:
        steps += [
            f"{IS_PREPARED} && IFS= read -r guard_refs || exit 0",
            f"if IFS= read -r guard_more; then {READ_THE_REST}; fi",
            f"{MAY_ADD_COMMITS} || exit 0",
        ]
        # The script may stop reading early, and printf would then complain.
        run_script = f"""printf '%s\\n' "$guard_refs" 2>/dev/null | {{ {RUN_SCRIPT}; }} || exit 1"""
    steps += [f"guard_event={event} guard_config=1", FIND_COMMON]
    if not global_script:
        steps.append(FIND_LOCAL_SCRIPT)
    return "; ".join([*steps, run_script, ":"])  # git appends the hook's arguments
