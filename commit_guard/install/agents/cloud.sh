# Sets commit-guard up from the requirement in $1. cloud.py joins these lines into one, so each
# command ends in a semicolon.
[ "$CLAUDE_CODE_REMOTE" = true ] || [ "$GITHUB_ACTIONS" = true ] || exit 0;
set -e;
exec >&2;
cd "${CLAUDE_PROJECT_DIR:-.}";

if ! command -v commit-guard >/dev/null; then
    venv=$HOME/.local/share/commit-guard/cloud;
    python3 -I -m venv "$venv";
    "$venv/bin/python" -I -m pip install --quiet "$1";
    # A hook cannot change the PATH of later hooks, so the link goes into a folder that is on it.
    IFS=:;
    for folder in $PATH; do
        case $folder in "$PWD"/* | [!/]* | "") continue ;; esac;
        if mkdir -p "$folder" && ln -sf "$venv/bin/commit-guard" "$folder"; then break; fi;
    done 2>/dev/null;
fi;

# These keys outrank user.name and user.email, which the host sets to Claude's.
name=${GIT_AUTHOR_NAME:-$GITHUB_ACTOR};
email=${GIT_AUTHOR_EMAIL:-${GITHUB_ACTOR_ID:+$GITHUB_ACTOR_ID+$GITHUB_ACTOR@users.noreply.github.com}};
if [ "$name" ] && [ "$email" ]; then
    for role in author committer; do
        git config "$role.name" "$name";
        git config "$role.email" "$email";
    done;
fi;

commit-guard install git
