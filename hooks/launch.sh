# Starts the Claude Code plugin: `launch.sh prepare` for a session, `launch.sh guard` for a tool
# call, and `launch.sh command ARGUMENTS` for bin/commit-guard.

root=${CLAUDE_PLUGIN_ROOT:?}
data=${CLAUDE_PLUGIN_DATA:-${XDG_DATA_HOME:-$HOME/.local/share}/commit-guard/plugin}

# The interpreter's own path is kept, because a version manager's shim is slow to start.
find_python() {
    for name in python3 python python3.15 python3.14 python3.13 python3.12 python3.11 py; do
        # As bytes, because on Windows text would come in the code page, and Git Bash reads UTF-8.
        python=$("$name" -I -S -c 'import os, sys
if sys.version_info >= (3, 11): os.write(1, os.fsencode(sys.executable))' 2>/dev/null </dev/null)
        if [ -x "$python" ]; then
            { mkdir -p "$data" && printf '%s\n' "$python" >"$data/python"; } 2>/dev/null
            return 0
        fi
    done
    return 1
}

# The agent's shell has our command, so a refusal can name it plainly.
[ "$1" = guard ] && PATH=$PATH:$root/bin

python=
[ -f "$data/python" ] && IFS= read -r python <"$data/python"
if [ -x "$python" ] || find_python; then
    # With -I and -S, only the standard library and the plugin's own folders can be imported.
    "$python" -I -S -c 'import sys; sys.path.append(sys.argv[1])
from commit_guard.cli.plugin.launch import main; main(*sys.argv[1:])' "$root" "$data" "$@"
    status=$?
    case $1:$status in command:* | *:0 | *:2) exit $status ;; esac
elif [ "$1" = command ]; then
    echo "commit-guard: the plugin needs Python 3.11 or later." >&2
    exit 2
fi

# On any other status the client would run the command, so refuse what looks like a commit.
commit_event='^$|"(command[_a-z]*|toolArgs)": *(\[.*)?"(([^*"]|[\]")([^"]|[\]")*)?(git|jj)(.exe)?[^a-z ]*( +[^a-z ]([^"]|[\]")*)? +commit[^-_a-z]|name": *"[^"]*((git|create).commit|push.files|ops__[a-z]*_files|create.or.update.file)"'
if [ "$1" = guard ] && printf '%s\n' "$(command -p cat)" | command -p grep -Eiq "$commit_event"; then
    echo "Commit blocked: the commit-guard plugin could not run. It needs Python 3.11+." >&2
    exit 2
fi
