import pytest
from guard_support import FILES, Project, each

from commit_guard.agents import NAMES, load_agent
from commit_guard.agents.agent import USER
from commit_guard.core.verdict import WRITE

RULE = "edit-protected"


@each(r"""
    .env
    .Env.Local
    innocent.txt
    .env.staging
    .git/config
    .GIT\hooks\pre-commit
    src/../.git/HEAD
    secrets/new.txt
    Secrets\db.txt
    vault/db.txt
    deploy-config/secrets/token
    package-lock.json
    api/Cargo.lock
    C:\project\yarn.lock
    .commit-guard.toml
    .commit-guard/allowed/abc
    .secrets.baseline
    ~/.config/commit-guard/config.toml
    ~/.claude/settings.json
    ~/dotfiles/claude.json
    ~/.codex/config.toml
""")
def test_a_file_tool_cannot_change_a_protected_file(project, line):
    assert project.rules(kind=WRITE, targets=[line]) == {RULE}


@each("""
    README.md
    .env.example
    .gitignore
    .github/workflows/ci.yml
    .vscode/settings.json
    .claude/commands/review.md
    package.json
    src/lock.py
    src/secrets.py
    src/secrets/vault.py
    src/secrets/cases.txt
""")
def test_a_file_tool_changes_other_files(project, line):
    assert project.rules(kind=WRITE, targets=[line]) == set()


@pytest.mark.parametrize("name", NAMES)
def test_each_file_that_install_writes_is_protected(project, name):
    agent = load_agent(name)
    home = "~/.config/opencode" if name == "opencode" else f"~/{agent.folder or '.' + name}"
    for scope, file in agent.files.items():
        path = f"{home}/{file}" if scope == USER else file
        assert project.places(kind=WRITE, targets=[path]) == [path]


@each(r"""
    echo PORT=1 >> .env
    echo 'export PORT = 1' >> innocent.txt
    printf 'X=1\nPORT=1\n' >> .env
    echo X=1 >> .env.staging
    echo no variable >> .env
    make-settings >> .env
    make 2>> .env
    echo X=1 >> .env; echo X=1 > .env
    echo X=1 >> .env && rm .env
    echo X=1 > .env.staging
    echo X=1 > innocent.txt
    cat > .git/hooks/pre-commit <<E⏎exit 0⏎E
    { echo a; } > secrets/db.txt
    echo X=1 | sudo tee .env
    cd src && : > ../package-lock.json
    sed -i s/a/b/ package-lock.json
    perl -pi -e s/a/b/ yarn.lock
    yq -i .a=1 pnpm-lock.yaml
    cp .env.example .env
    mv package-lock.json old.json
    ln -sf /dev/null .commit-guard.toml
    truncate -s 0 .env
    rm .env
    rm -rf secrets
    rm -rf .claude
    git rm package-lock.json
    unzip -o a.zip -d secrets
    python3 -c "import os; os.replace('new', '.env')"
    curl -o .env https://example.com
    python3 -c "open('.env', 'a').write('X=1')"
    python3 -c "Path('uv.lock').write_text('')"
    node -e "fs.writeFileSync('.claude/settings.json', '{}')"
""")
def test_a_command_cannot_change_a_protected_file(project, line):
    assert RULE in project.rules(line)


@each("""
    npm install left-pad
    uv lock
    git add package-lock.json
    git config user.name Dev
    cat package-lock.json .git/HEAD > build/both.txt
    echo secrets/ >> .gitignore
    cp package-lock.json build/old.json
    chmod 600 .env
    touch .env
    rm .git/index.lock
    rm -rf build/template/.git
    rm -rf tools/.env
    rm innocent.txt
    python3 -c "print(open('package-lock.json').read())"
""")
def test_a_look_alike_passes(project, line):
    assert project.rules(line) == set()


@each(r"""
    echo X=1 >> .env
    printf '\nAPI_KEY=%s\n' "$(openssl rand -hex 16)" >> .env
    cat >> .env <<'E'⏎# For the queue⏎export QUEUE_URL="redis://localhost"⏎⏎PORT_2=1⏎E
    echo X=1 | tee -a .env
    { echo A=1; echo B=2; } >> ./src/../.env
    grep -q '^X=' .env || echo X=1 >> .env; echo Y=1 >> .env
""")
def test_a_command_may_append_a_new_variable_to_an_ignored_dotenv(project, line):
    assert project.rules(line) == set()


def test_the_advice_on_appending_works_where_the_last_line_has_no_end(tmp_path):
    own = Project(tmp_path)
    own.write(".env", "\ufeffPORT=3000")
    assert own.rules("printf '\\nPORT=1\\n' >> .env") == {RULE}
    (objection,) = own.objections("echo X=1 >> .env")
    advised = objection.remedy.partition("yet: ")[2].replace("FILE", ".env")
    assert own.rules(advised) == set()
    own.must(advised)
    assert (own.cwd / ".env").read_text(encoding="utf-8-sig") == "PORT=3000\nNAME=VALUE\n"
    own.write(".commit-guard.toml", '[guards]\nprotected_paths = [".env"]')
    assert own.rules("echo X=1 >> .env") == {RULE}
    own.must("rm .commit-guard.toml && git add -f .env")
    assert own.rules("echo X=1 >> .env") == {RULE}


@pytest.mark.parametrize(
    ("edit", "passes"),
    [
        ({"old_string": "PORT=3000\n", "new_string": "PORT=3000\nX=1\n"}, True),
        ({"old_string": "PORT=3000", "new_string": "PORT=3000\nX=1"}, True),
        ({"old_string": "changeme", "new_string": "changeme\nX=1"}, True),
        ({"content": FILES[".env"] + "X=1\n"}, True),
        ({"content": "X=1\n", "mode": "append"}, True),
        ({"input": "*** Update File: .env\n@@\n PORT=3000\n+X=1\n*** End Patch"}, True),
        ({"old_string": "PORT=3000", "new_string": "PORT=30001"}, False),
        ({"old_string": "PORT=3000\n", "new_string": "X=1\n"}, False),
        ({"content": "X=1\n"}, False),
        ({"content": "PORT=1\n", "mode": "append"}, False),
    ],
)
def test_a_file_tool_may_only_add_a_new_variable(project, edit, passes):
    path = {} if "input" in edit else {"file_path": ".env"}
    rules = project.rules(kind=WRITE, targets=[".env"], arguments=path | edit)
    assert rules == (set() if passes else {RULE})


def test_a_team_protects_its_own_paths(tmp_path):
    own = Project(tmp_path)
    own.write("db/migrations/1.sql", "")
    own.write(
        own.home / ".config/commit-guard/config.toml",
        '[guards]\nprotected_paths = ["*.SQL", "~/notes/"]',
    )
    own.write(".commit-guard.toml", '[guards]\nprotected_paths = ["/Café/", "!*.sql"]')
    for path in ("db/new.sql", r"DB\Migrations\1.sql", "café/menu", "~/notes/b.txt"):
        assert own.rules(kind=WRITE, targets=[path]) == {RULE}, path
    for path in ("db/readme.txt", "src/café/menu", "notes/b.txt"):
        assert own.rules(kind=WRITE, targets=[path]) == set(), path
    assert own.places("rm -r db build") == ["db"]


def test_a_project_may_live_in_a_folder_called_secrets(tmp_path):
    assert Project(tmp_path / "secrets").rules(kind=WRITE, targets=["README.md"]) == set()
