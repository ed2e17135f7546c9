"""The trained judge, and the forms that a one-line case cannot show."""

import random
import subprocess
import sys
from string import ascii_letters, ascii_lowercase, digits

import pytest
from detector_support import build, findings_in

from commit_guard.checks.secrets.engine import engine_for
from commit_guard.checks.secrets.judging import file_kinds, trees
from commit_guard.checks.secrets.judging.features import features
from commit_guard.checks.secrets.text import PASSWORD, QUOTED, Candidate, Text

WORDS = ("heron", "orchard", "lantern", "copper", "meadow", "thistle", "harbour", "violet")
EVERY_KIND_OF_FILE = (
    *("src/app.ts", "config/app.yml", ".env", "docs/setup.md", "locales/hu.json", "index.html"),
    *("tests/test_app.py", "dist/app.min.js", "events.log", "Makefile"),
)


def test_the_model_was_built_from_the_features_that_are_computed():
    candidate = Candidate(0, b"value", PASSWORD, QUOTED, b"password")
    with open(trees.MODEL_FILE, "rb") as model:
        names = model.readline().decode().strip().split(",")
    assert names == list(features(Text(b"value", "a"), candidate, b"value"))


@pytest.mark.parametrize("path", EVERY_KIND_OF_FILE)
@pytest.mark.parametrize(
    "template", ['"apiKey": "{a32}"', 'client_secret = "{h40}"', 'dbPassword: "{a20}"']
)
def test_a_generated_credential_is_found_in_every_kind_of_file(path, template):
    missed = [seed for seed in range(30) if not findings_in(build(template, seed)[0], path)]
    assert missed == []


@pytest.mark.parametrize(
    "template",
    [
        "密码：«{a14}»",
        "Пароль: `«{chosen}»`",
        "Contraseña: «{a14}»",
        '- textbox "密码" [ref=e1]: «{a14}»',
        "API 密钥: «{h32}»",
        "| 账号 | 密码 |⏎|---|---|⏎| bo | «{a14}» |",
    ],
)
def test_a_label_in_another_language_names_a_credential(template):
    assert len(findings_in(build(template)[0], "setup.md")) == 1


@pytest.mark.parametrize("separator", [",", ";", "\t"])
@pytest.mark.parametrize("line_break", ["\n", "\r\n"])
def test_a_column_of_passwords_is_read_in_separated_values(separator, line_break):
    rows = ["id,note,Password", '1,"a, b",{a16}', "2,{a16},", "3,,changeme", '4,x,"{chosen}"']
    text = build("⏎".join(rows))[0].replace(",", separator).replace("\n", line_break)
    assert [finding.line for finding in findings_in(text, "staff.csv")] == [2, 5]


@pytest.mark.parametrize(
    "top",
    [
        "sep=;",
        "Staff passwords",
        "Staff passwords;;⏎;;",
        "# exported today; keep it safe; really⏎# by ops⏎",
        "Logins; all teams; March",
    ],
)
def test_a_heading_is_read_below_a_title_or_a_comment(top):
    text = build(top + "⏎id;note;password⏎1;{a16};{a16}⏎2;;{a16}")[0]
    last = text.count("\n")
    assert [finding.line for finding in findings_in(text, "staff.csv")] == [last - 1, last]


def test_a_row_that_names_a_password_is_not_taken_for_the_heading():
    text = build("id,build,team⏎1,{h12},ops⏎2,{h12},ops⏎3,password,ops⏎4,{h12},ops")[0]
    assert findings_in(text, "builds.csv") == []


def app_password(generator):
    return " ".join("".join(generator.choices(ascii_lowercase, k=4)) for _ in range(4))


SHAPES = {
    "app password": app_password,
    "short": lambda draw: "db-" + "".join(draw.choices(ascii_lowercase + digits, k=5)),
    "letters": lambda draw: "".join(draw.choices(ascii_lowercase, k=10)),
    "generated": lambda draw: "".join(draw.choices(ascii_letters + digits, k=12)) + "!",
    "word and digits": lambda draw: f"{draw.choice(WORDS).upper()}{draw.randrange(2, 99)}!Debug",
    "words": lambda draw: "".join(draw.sample(WORDS, 2)),
    "words and year": lambda draw: "-".join([*draw.sample(WORDS, 2), "secret", "key", "2026"]),
}
SURE_PLACES = {
    ".env.production": "PORT=80\nMAIL_PASS=%s\n",
    "k8s/mail.yaml": "kind: Secret\nstringData:\n  password: %s\n",
    "db/password.txt": "%s\n",
    "app/build.gradle.kts": 'storePassword = "%s"\n',
    ".cursor/mcp.json": '{"env": {"MAIL_PASSWORD": "%s"}}\n',
}


@pytest.mark.parametrize("path", SURE_PLACES)
@pytest.mark.parametrize("shape", SHAPES)
def test_where_the_place_settles_it_the_draw_does_not_matter(path, shape):
    values = [SHAPES[shape](random.Random(seed)) for seed in range(100)]
    texts = {value: Text((SURE_PLACES[path] % value).encode(), path) for value in values}
    assert [value for value, text in texts.items() if not engine_for(None).secrets(text)] == []


def test_a_list_of_64_bytes_is_a_key_only_in_a_wallets_file():
    numbers = str(list(random.Random(0).randbytes(64))).replace(" ", "")
    assert len(findings_in(numbers, "deploy/vault-keypair.json")) == 1
    assert findings_in(numbers, "pixels.json") == []


@pytest.mark.parametrize(
    ("path", "kind"),
    [
        ("api/.env.production", file_kinds.LIVE_SETTINGS),
        (".env.example", file_kinds.OTHER),
        ("pnpm-lock.yaml", file_kinds.DIGESTS),
        ("src/clock.py", file_kinds.OTHER),
        ("res/values-fi/strings.xml", file_kinds.TRANSLATION),
        ("texts/pt-br.json", file_kinds.TRANSLATION),
        ("readme", file_kinds.DOCUMENT),
    ],
)
def test_a_path_gives_the_kind_of_file(path, kind):
    assert file_kinds.kind_of_file(path) == kind


@pytest.mark.parametrize(
    ("line", "is_loaded"),
    [("password = 'Enter it again'; token = 'identifier'", False), ("password = '{a16}'", True)],
)
def test_the_model_is_loaded_only_for_a_value_that_could_be_a_credential(line, is_loaded):
    script = (
        "import sys; from commit_guard.checks.secrets import engine, text;"
        "engine.Engine().scan(text.Text(sys.argv[1].encode(), 'a.py'));"
        f"print({trees.__name__!r} in sys.modules)"
    )
    command = [sys.executable, "-c", script, build(line)[0]]
    assert subprocess.check_output(command, text=True).strip() == str(is_loaded)
