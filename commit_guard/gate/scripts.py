"""The shell text that gets installed."""

import shlex
from functools import partial
from importlib.resources import files

from commit_guard import __version__
from commit_guard.agents.markers import agent_markers
from commit_guard.core.paths import machine_folder
from commit_guard.gate import SKIP_VARIABLE
from commit_guard.gate.installed import (
    ASIDE_SUFFIX,
    BLOCK_END,
    COMMIT_EVENT,
    FORWARDING_FOLDER,
    GLOBAL_START,
    HOOK_NAMES,
    MESSAGE_EVENT,
    PUSH_EVENT,
    Script,
)

# 127 is what sh reports for a missing program, and the script treats both alike.
LAUNCHER = """try: from commit_guard.cli import main
except ImportError: raise SystemExit(127)
main()"""

# Hooks name no path of this machine: they work in a moved repository, and are safe to share.
RUN_SCRIPT = """\
(
		guard_event={event} guard_config={is_config}
		guard_common=${{GIT_DIR:-.git}}
		[ ! -f "$guard_common/commondir" ] || guard_common=$guard_common/../..
		[ -f "$guard_common/config" ] ||
			guard_common=$(git rev-parse --git-common-dir 2>/dev/null) || :
		guard_script={script}
		[ ! -f "$guard_script" ] || . "$guard_script"
	)"""
LOCAL_SCRIPT = "$guard_common/commit-guard/gate.sh"
IS_PREPARED = '[ "$1" = prepared ]'
# A rebase's picks keep their messages. `git commit` sets this variable, in a rebase too.
IS_PICK = '[ -z "${GIT_AUTHOR_DATE-}" ] && [ -d "${GIT_DIR:-.git}/rebase-merge" ]'
# A fetch's calls, and those about names such as ORIG_HEAD, cost no further process.
MAY_ADD_COMMITS = (
    "case $guard_refs in *' refs/remotes/'*) false ;; *refs/* | *' HEAD'* | */HEAD*) ;;"
    " *) false ;; esac"
)
HEADING = "# >>> commit-guard: does nothing unless `commit-guard install git` was run in this clone"
CHECK = """\
if {when}IFS= read -r guard_refs; then
	if IFS= read -r guard_more; then
		guard_refs=$(printf '%s\\n' "$guard_refs" "$guard_more" && cat)
	fi
	{unless}{run_script} <<GUARD || exit 1
$guard_refs
GUARD
{afterwards}fi
"""
SAME_INPUT = """\
	exec <<GUARD # the rest of this hook gets the same input
$guard_refs
GUARD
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
        "VERSION": __version__,
        "SKIP": SKIP_VARIABLE,
        "LAUNCHER": shlex.quote(LAUNCHER),
        "INSTALL_OPTIONS": install_options(agents_only, everywhere),
        "MACHINE_FOLDER": shlex.quote(machine_folder()),
        "PYTHON": shlex.quote(python),
    }.items():
        text = text.replace(f"@{name}@", value)
    return text


def renewed(script: Script) -> str:
    """The text that this version would install with the same options."""
    return gate_script(script.python, agents_only=script.agents_only, everywhere=script.is_global)


def install_options(agents_only: bool, everywhere: bool) -> str:
    return (" --agents-only" if agents_only else "") + (" --global" if everywhere else "")


def block(event: str, *, alone: bool = False, previous: str | None = None) -> bytes:
    """The lines for a hook file: one that is ours `alone`, or that replaces `previous`."""
    run_script = RUN_SCRIPT.format(event=event, is_config="", script=LOCAL_SCRIPT)
    lfs = LFS if alone and event == PUSH_EVENT else ""
    text = _hook_text(event, run_script, lfs + SAME_INPUT)
    if previous:
        text += PREVIOUS.format(suffix=ASIDE_SUFFIX, name=previous)
    return f"{HEADING}\n{text}{BLOCK_END}\n".encode()


def _hook_text(event: str, run_script: str, afterwards: str = "") -> str:
    check = partial(CHECK.format, run_script=run_script, afterwards=afterwards)
    if event == COMMIT_EVENT:
        return check(when=f"{IS_PREPARED} && ", unless=f"! {MAY_ADD_COMMITS} || ")
    if event == PUSH_EVENT:
        return check(when="", unless="")
    unless = f"{IS_PICK} || " if event == MESSAGE_EVENT else ""
    return f"{unless}{run_script} </dev/null || :\n"


def forwarder(name: str) -> bytes:
    """A whole hook file that runs the gate, if this hook is one of its own, then the project's."""
    gate = block(name, alone=True) if name in HOOK_NAMES else b""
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
    """The same as a hook file's lines, for git's config."""
    opening, script = "", LOCAL_SCRIPT
    if global_script:
        opening, script = f"{GLOBAL_START}{shlex.quote(global_script)}\n", "$guard_script"
    if event == COMMIT_EVENT:  # most calls end here, before sh has parsed the rest
        opening += f"{IS_PREPARED} || exit 0\n"
    run_script = RUN_SCRIPT.format(event=event, is_config="1", script=script)
    return f"{opening}{_hook_text(event, run_script)}:"  # git appends the hook's arguments
