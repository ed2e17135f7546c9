"""Calls that touch a secret file's name, but show no secret and lose nothing."""

import subprocess

import pytest
from guard_support import Project, each
from support import TOKEN

from commit_guard.agents import all_agents
from commit_guard.core.verdict import BASH, READ, WRITE, ToolCall
from commit_guard.hook.guards.triage import may_object

PASSWORD = "".join(["blue", "heron", "77"])
SETTINGS = f"""\
# Local settings
PORT=3000
NEXTAUTH_URL=http://localhost:3000
export DB_HOST=localhost
DB_PASSWORD="{PASSWORD}"
DATABASE_URL=postgres://app:{PASSWORD}@localhost/app
# OLD_TOKEN={TOKEN}
FORGE={TOKEN}
SIGNING="first line
{TOKEN[4:]}="
EMPTY_SECRET=
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    own = Project(tmp_path_factory.mktemp("harmless"))
    own.write(".env", SETTINGS)
    own.write("../scratch/plain/.env", "API_KEY=test\n")
    own.write("../scratch/real/.env", SETTINGS)
    own.env["TMPDIR"] = str(own.root / "scratch")
    return own


@each(r"""
    grep PORT .env
    grep NEXTAUTH .env
    grep -n '^export DB_HOST=' .env
    grep -E '^(PORT|EMPTY_SECRET)=' .env | cut -d= -f2
    cat .env | grep -i port= | head -1
    grep -rn PORT .
    grep -c . .env
    cat .env | wc -l
    sed -n '/^PORT/p' .env
    grep -o '^[A-Z_]*=' .env
    grep -E '^[A-Z_]+=' .env | cut -d= -f1 | sort
    grep '^D' .env | sed 's/=.*/=***/'
    grep -n PASSWORD .env | sed -E 's/(=.{3}).*/\1.../'
    grep DATABASE_URL .env | sed 's|:[^:@]*@|:***@|'
    grep '^[A-Z_]*=' .env | awk -F= '{print $1}'
    grep -o '^\w*=' .env
    grep FORGE .env | cut -c1-12
    awk -F= '/^(PORT|NEXTAUTH_URL)=/ {print $2}' .env
    awk -F= '/^D/ {print $1}' .env
    awk -F= '/^D/ {print $2}' .env
    env | cut -d= -f1 | sort
    env | grep '^HOME='
    printenv | grep TOKEN | sed 's/=.*/=<set>/'
    grep FORGE .env
    grep -i pass .env | cut -d= -f2
    grep -v '^#' .env
    grep OLD .env
    grep URL .env
    grep -A4 PORT .env
    grep -4 PORT .env
    grep -e PORT -e FORGE .env
    cut -d= -f1 .env
    cut -d= -f2- .env
    cut -c1-60 .env
    sed 's/PASSWORD=.*/PASSWORD=***/' .env
    sed 's/=.*/&/' .env
    sed -n 5p .env
    awk -F= '{print $1; print}' .env
    awk -F= '/PORT/ {print $1} /FORGE/ {print $2}' .env
    awk '{print $1}' .env
    cat .env | tee /dev/stderr | wc -l
    env | grep TOKEN
    env | sort
""")
def test_a_filter_is_stopped_exactly_if_the_real_one_shows_a_secret(project, line):
    done = subprocess.run(
        ["bash", "-c", line], cwd=project.cwd, env=project.env, capture_output=True, text=True
    )
    printed = done.stdout + done.stderr
    assert printed
    assert bool(project.rules(line)) == (PASSWORD in printed or TOKEN[4:] in printed)


@each(r"""
    cat api/.env
    git log -3; node --version; head api/.env
    ls; test -f api/.env; cat api/.env ~/.pgpass 2> /dev/null
    cp .env.example api/.env && cat api/.env
    cp -n .env.example .env
    [ -f .env ] || cp .env.example .env
    echo PORT=1 > api/.env
    rm -f api/.env
    cat $TMPDIR/plain/.env
    rm -r $TMPDIR/plain/.env $TMPDIR/plain/.git
    cd "$(mktemp -d)" && echo A=1 > .env && cat .env && echo {} > package-lock.json
    mkdir -p $TMPDIR/new && cd $TMPDIR/new && git init && git reset --hard && git clean -fd
    mkdir -p $TMPDIR/new/.claude && echo {} > $TMPDIR/new/.claude/settings.json
""")
def test_nothing_would_be_shown_or_lost(project, line):
    assert project.rules(line) == set()


@each(r"""
    ./setup.sh && cat api/.env
    mv .env api/.env.old && cat api/.env.old
    cp -r ../scratch/real copy && cat copy/.env
    git show HEAD:api/.env
    cat "$(where)/.env"
    echo A=1 > "$(where)/.env"
    cp .env.example .env
    cat $TMPDIR/real/.env
    rm $TMPDIR/real/.env
    cp .env $TMPDIR/plain/.env
    cd $TMPDIR/plain && git reset --hard
    git worktree add $TMPDIR/new && git -C $TMPDIR/new branch -D docs
""")
def test_its_near_neighbour_is_stopped(project, line):
    assert project.rules(line)


def test_a_file_tool_may_look_for_a_missing_file_and_create_it(project):
    assert project.rules(kind=READ, targets=["api/.env"]) == set()
    assert project.rules(kind=WRITE, targets=["api/.env"]) == set()
    assert project.places(kind=READ, targets=["master.key"]) == ["config/master.key"]


def test_every_agents_login_is_a_secret_file(project):
    for ending in (ending for agent in all_agents() for ending in agent.secret_files):
        path = project.write(project.home / ending, "{}")
        assert project.rules(kind=READ, targets=[str(path)]) == {"read-secrets"}, ending


@each("""
    ls -la
    git status --short && git diff HEAD -- src | head -20
    cd src && cat ../README.md 2>/dev/null
    pytest -q tests/test_a.py::test_b 2>&1 | tail -5
""")
def test_the_triage_passes_plain_commands(project, line):
    assert not may_object(ToolCall(BASH, str(project.cwd), line))


@pytest.mark.parametrize("kind", [READ, WRITE])
def test_the_triage_passes_plain_files(project, kind):
    assert not may_object(ToolCall(kind, str(project.cwd), "", ["src/app.py"]))


def test_a_missing_dotenv_is_refused_only_when_showing_it_is_the_whole_call(tmp_path):
    own = Project(tmp_path)
    (own.cwd / ".env").unlink()
    assert own.rules("cat .env") == {"read-secrets"}
    for line in ("cat .env 2> /dev/null", "ls; cat .env", "cat .env || echo none", "grep A .env"):
        assert own.rules(line) == set(), line
