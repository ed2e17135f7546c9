"""The user's own secrets are learned from ignored settings, and found wherever they are pasted."""

import base64
import hashlib
import html
import io
import json
import os
import random
import string
import urllib.parse
import uuid
import zipfile

import pytest
from dotenv import dotenv_values
from support import BASE62, LEAK, TOKEN, random_text

import commit_guard as guard
from commit_guard.api import trust
from commit_guard.api.loosening import loosenings
from commit_guard.checks import run_checks
from commit_guard.checks.secrets.known import KnownValue
from commit_guard.checks.secrets.known.settings import credentials_in, settings_in
from commit_guard.core.change import Change
from commit_guard.core.hunks import contents_of_bytes
from commit_guard.core.policy import Policy

HEX = random_text(32, "0123456789abcdef")
WORDS = ["copper", "meadow", "violet", "harbor", "falcon", "maple", "orbit", "lantern", "summer"]
SIGNS = "!#%&*+-/=?@^_~"
DRAWS = {
    "WEATHER_KEY": lambda draw: "".join(draw.choices("0123456789abcdef", k=32)),
    "BILLING_TOKEN": lambda draw: str(uuid.UUID(int=draw.getrandbits(128), version=4)),
    "MAPS": lambda draw: "".join(draw.choices(BASE62, k=32)),
    "JWT_SECRET": lambda draw: base64.b64encode(draw.randbytes(32)).decode(),
    "DB_PASSWORD": lambda draw: "".join(draw.choices(BASE62 + SIGNS, k=16)),
    "ADMIN_PASS": lambda draw: "".join(draw.choices(BASE62 + string.punctuation, k=24)),
    "SMTP_PASSWORD": lambda draw: " ".join(
        "".join(draw.choices(string.ascii_lowercase, k=4)) for _ in range(4)
    ),
    "VAULT_PASSPHRASE": lambda draw: "-".join(draw.sample(WORDS, 3)),
    "ROOT_PW": lambda draw: f"{draw.choice(WORDS).title()}{draw.randint(2020, 2029)}!",
    "SESSION_SECRET": lambda draw: f"{draw.choice(WORDS)}-jwt-secret-{draw.randint(2020, 2029)}",
}
PASTES = [
    lambda value: f"client = Weather('{value}')",
    lambda value: f"- Staging: {value}",
    lambda value: json.dumps({"note": value}),
    lambda value: f"<b>{html.escape(value)}</b>",
    lambda value: f"GET /v1?q={urllib.parse.quote(value, safe='')}",
    lambda value: f"q={urllib.parse.quote_plus(value)}",
    lambda value: base64.b64encode(value.encode()).decode(),
    lambda value: base64.b64encode(f"a:{value}".encode()).decode(),
    lambda value: base64.urlsafe_b64encode(f"bob:{value}\n".encode()).decode(),
    lambda value: base64.encodebytes(f"{'Some plain text. ' * 3}{value} more".encode()).decode(),
]


def learned(text):
    settings = settings_in(text if isinstance(text, bytes) else text.encode())
    parts = [part for each in settings for part in credentials_in(*each, needs_name=False)]
    secrets = [value for value, kind in parts if KnownValue(value, kind, "", "").is_secret]
    return [value.decode() for value in dict.fromkeys(secrets)]


def names_known():
    return {known.name: known.source for known in trust.for_person(".").known_values}


@pytest.fixture
def project(inside):
    inside.write(".git/info/exclude", ".env*\n*.tfvars\n.dev.vars\nnode_modules\nsecrets/\n")
    inside.write(".env", f"PORT=8080\nWEATHER_KEY={HEX}\n")
    return inside


@pytest.mark.parametrize("name", DRAWS)
def test_a_value_is_found_however_it_is_written(name):
    draw = random.Random(name)
    for _ in range(12):
        value = DRAWS[name](draw)
        (part, kind), *_ = credentials_in(name.encode(), value.encode(), needs_name=False)
        policy = Policy()
        policy.known_values = [KnownValue(part, kind, name, ".env")]
        for paste in PASTES:
            contents = contents_of_bytes("notes.md", paste(value).encode())
            findings = run_checks([Change(contents)], policy).findings
            assert [finding.rule for finding in findings] == ["known-secret"], paste(value)


@pytest.mark.parametrize(
    "text",
    [
        f'export API_KEY="{HEX}" # live',
        f"\ufeffAPI_KEY = '{HEX}'\r\n",
        f"A=1\r\nAPI_KEY={HEX}\r\n".encode("utf-16"),
        f"# It's the key: see \"docs\n# API_KEY={HEX}\n",
        f'api_key = "{HEX}"\ntags = {{\n  team = "payments-and-billing-team"\n}}',
        f'db = {{ user = "application", password = "{HEX}" }}',
        f"db:\n  host: db.internal.acme.io\n  password: {HEX}  # mine",
        json.dumps({"Values": {"Host": "db.internal.acme.io", "ApiKey": HEX}}),
        f"""ACCOUNT='{{"client_secret": "{HEX}"}}'""",
        f"[default]\naws_secret_access_key = {HEX}",
        f"//registry.acme.io/:_authToken={HEX}",
        f"DATABASE_URL=postgres://app:{HEX}@db.acme.io:5432/app?sslmode=require",
        f"REDIS=redis://:%{ord(HEX[0]):x}{HEX[1:]}@cache",
        f"FEED=https://api.acme.io/v1?units=metric&api_key={HEX}",
        f"ALERT_WEBHOOK_URL=https://chat.acme.io/hooks/{HEX}",
        f'SQL="Server=db;User Id=application;Password={HEX};"',
        f"AUTH_HEADER_TOKEN=Bearer {HEX}",
        f"DATABASE_URL=postgres://app:{HEX}@db/app?owner=pat@example.org",
        f"BROKERS=amqp://one.acme.io,amqp://app:{HEX}@two.acme.io",
        f"MIRROR=https://{HEX}@git.acme.io/app.git",
        f"DSN=app:{HEX}@tcp(db:3306)/app",
        f"PG=host=db user=application password={HEX} dbname=app",
        f'$env:API_KEY="{HEX}"',
        f"export PORT=80 API_KEY='{HEX}'",
        f'environment = ["PORT=80", "API_KEY={HEX}"]',
    ],
)
def test_settings_as_people_write_them(text):
    assert learned(text) == [HEX]


@pytest.mark.parametrize(
    "value",
    [
        *("{};", "{},", '"{}', "“{}”", "{}\xa0", "{}#live", "{} // live", "{} \\", "Token {}"),
        *("admin:{}", "${{API_KEY:-{}}}", "first,{}", '["{}", "b"]', '[\n  "a",\n  "{}",\n]'),
    ],
)
def test_a_key_is_learned_without_what_surrounds_it(value):
    assert HEX in learned(f"API_KEY={value.format(HEX)}")


def test_a_connection_strings_password_may_have_spaces():
    assert learned("SQL=Server=db;Password=copper meadow&violet;") == ["copper meadow&violet"]


def test_an_id_beside_a_key_is_not_learned():
    key = random_text(32)
    lines = [f"API_KEY={HEX}:{key}", f"export API_KEY={key} APP_ID={HEX}"]
    lines += [f"SENTRY_DSN=https://{HEX}@errors.acme.io/1", f"API_KEY=$(vault read {HEX})"]
    assert [line for line in lines if HEX in learned(line)] == []


def test_what_is_no_secret_is_not_learned():
    values = """
        postgres minioadmin supersecretkey password123 P@ssw0rd changeme-in-production
        myapp_password google-map-api-key super-duper-s3cret sk_live_ ••••••••••••
        여기에_강력한_비밀번호 nestjsPrismaAccessSecret neo4j/password
        your-api-key-here dev-secret-2024 ${OTHER_SECRET} op://vault/item/field /run/secrets/db
        ./certs/server.key 12345678 sk-xxxxxxxxxxxxxxxx <paste-it> short1! development true
    """
    lines = [f"DB_PASSWORD={value}" for value in values.split()]
    names = """
        CLIENT_ID NEXT_PUBLIC_MAPS_KEY SUPABASE_ANON_KEY STRIPE_PUBLISHABLE_KEY GIT_COMMIT DB_USER
        API_HOST NOTION_DATABASE RECAPTCHA_SITE_KEY PUBLIC_KEY KEY_ID
    """
    lines += [f"{name}={HEX}" for name in names.split()]
    lines += [f"{name}=/tmp/ssh-{random_text(12)}/agent.7" for name in ("SSH_AUTH_SOCK", "OLDPWD")]
    lines += ["S3_KEY=reports-2024", "MODEL=claude-sonnet-4-5-20250929", "TOKEN_URL=https://a.io/t"]
    assert [line for line in lines if learned(line)] == []


def test_dotenv_files_are_read_as_python_dotenv_reads_them():
    draw = random.Random(0)
    for _ in range(300):
        value = "x" + "".join(draw.choices(BASE62 + SIGNS + " :", k=12)) + "y"
        quote = draw.choice(["", "'", '"'])
        line = draw.choice(["", "export ", "  "]) + "NAME" + draw.choice(["=", " = "])
        line += f"{quote}{value}{quote}" + draw.choice(["", "  ", " # note", "\r"])
        text = f"# Settings\nEMPTY=\n{line}\n"
        expected = dotenv_values(stream=io.StringIO(text))["NAME"]
        assert list(settings_in(text.encode())) == [(b"NAME", expected.encode())], line


def test_which_files_are_learned_from(project, monkeypatch):
    ignored = [".env.local", "apps/api/.dev.vars", "infra/prod.tfvars", "secrets/db.env", ".envrc"]
    others = [".env.example", "node_modules/.env", "node_modules/a/.env", "untracked.env"]
    for number, path in enumerate(ignored + others):
        project.write(path, f"TOKEN_{number}={random_text(24, seed=number)}")
    os.mkfifo(".env.pipe")
    monkeypatch.setenv("DEPLOY_TOKEN", random_text(30))
    monkeypatch.setenv("BUILD", random_text(31))
    assert set(names_known().values()) == {".env", *ignored, "the environment"}
    assert "BUILD" not in names_known()


def test_a_linked_work_tree_knows_the_main_ones_values_at_the_gate(project):
    project.must("git worktree add -q ../side; commit-guard install git")
    done = project.run(f"cd ../side; echo 'go({HEX})' > a; git add a; git commit -qnm Try")
    assert (done.returncode != 0, "WEATHER_KEY" in done.stderr) == (True, True)


def test_a_tracked_env_that_is_ignored_teaches_what_was_never_committed(project):
    project.must("git add -f .env")
    assert [finding.rule for finding in guard.check_staged().findings] == ["known-secret"]
    project.must(f"git commit -qm Old; echo MAPS_KEY={random_text(32)} >>.env")
    assert names_known() == {"MAPS_KEY": ".env"}


def test_a_submodule_knows_its_superprojects_values(project):
    project.must("git -c protocol.file.allow=always submodule -q add ../remote.git part")
    assert [known.name for known in trust.for_person("part").known_values] == ["WEATHER_KEY"]


def test_nothing_of_the_value_is_shown_or_stored(project):
    project.write("settings.py", f'API_SECRET = "{HEX}"')
    said = "".join(project.hook(f"git add -A && git commit -m 'With {HEX}'"))
    project.must("git add -A")
    for command in ("check", "check --format json", "scan . --format sarif", "allow settings.py:1"):
        done = project.run(f"commit-guard {command}")
        assert done.returncode != 0
        said += done.stdout + done.stderr
    assert ("Read WEATHER_KEY from the environment" in said, "not_secret" in said) == (True, True)
    said += project.must(f"commit-guard explain 'curl -u {HEX} x'; cat ~/.local/state/*/*")
    digest = hashlib.sha256(HEX.encode()).hexdigest()
    assert [part for part in (HEX[:6], HEX[-6:], digest[:12]) if part in said] == []


def test_messages_and_archives_count_but_not_what_the_parent_holds(project):
    with zipfile.ZipFile("a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("notes", f"try {HEX} again\n" * 9)
    project.must("git add -A")
    assert {finding.rule for finding in guard.check_staged().findings} == {"known-secret"}
    assert guard.check_message(f"Try {HEX}").findings
    project.must(f"git rm -qf a.zip; echo {HEX} > old; git add -A; git commit -qm Old")
    project.must(f"echo 'see {HEX}' > new; git add -A; git commit -qm 'About {HEX}'")
    assert guard.check_commits(".", "HEAD~..HEAD").findings == []


def test_a_providers_token_is_known_too_and_keeps_its_advice(project):
    project.write(".env", LEAK)
    (finding,) = guard.scan_text(TOKEN, "a.py").findings
    assert (finding.rule, finding.fingerprint) == ("known-secret", None)
    assert "github-token" in finding.remedy


@pytest.mark.parametrize("setting", ['not_secret = ["WEATHER_KEY"]', "known_values = false"])
def test_the_ways_out_loosen_the_policy(project, setting):
    project.write(".env.local", f"SAME_KEY={HEX}")
    before = trust.for_person(".")
    project.write(".commit-guard.toml", f"[secrets]\n{setting}")
    assert guard.scan_text(HEX, "a.py").findings == []
    assert loosenings(before, trust.for_person("."))


def test_only_the_users_own_policy_may_name_a_file_outside(project):
    project.write("../home/.aws/credentials", f"aws_secret_access_key = {random_text(40)}")
    project.write("config/local.yml", f"password: {random_text(20)}")
    os.symlink(project.home / ".aws/credentials", "link")
    project.write(".commit-guard.toml", '[secrets]\nknown_from = ["config/local.yml", "link"]')
    assert set(names_known()) == {"WEATHER_KEY", "password"}
    outside = '[secrets]\nknown_from = ["~/.aws/credentials"]'
    project.write("../home/.config/commit-guard/config.toml", outside)
    assert "aws_secret_access_key" in names_known()
    for path in ("~/.aws/credentials", "../x", "/etc/passwd", "a/../../x", "C:/x"):
        project.write(".commit-guard.toml", f'[secrets]\nknown_from = ["{path}"]')
        with pytest.raises(guard.GuardError, match="outside the repository"):
            trust.for_person(".")
