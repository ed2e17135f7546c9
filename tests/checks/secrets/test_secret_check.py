"""What the secret check makes of hunks, messages and the policy."""

import base64
import hashlib
import json
import random

import pytest
from detector_support import (
    CERTIFICATE_START,
    PKCS8_START,
    build,
    findings_in,
    outcome_of,
    pem,
    pem_body,
    whole_file,
)
from support import LEAK, TOKEN, github_token, random_text

from commit_guard.checks.secrets import mask_secrets
from commit_guard.core.change import Hunk
from commit_guard.core.errors import GuardError
from commit_guard.core.policy import Folder, Policy

PASSWORD = random_text(14)
PRAGMA = "pragma: " + "allowlist secret"
NEXT_LINE = "pragma: " + "allowlist nextline secret"
GITLEAKS = "gitleaks" + ":allow"


def edit(text, added, removed="", path="app.conf"):
    """The findings in a hunk that starts at line 10."""
    hunk = Hunk(path, 10, text.encode(), [range(added[0], added[1] + 1)], removed.encode())
    return [(finding.rule, finding.line) for finding in outcome_of(hunk).findings]


def policy_with(**settings):
    policy = Policy()
    policy.secrets.update(settings)
    return policy


def test_a_finding_says_where_what_and_how_to_mend_it():
    (finding,) = findings_in(f"# deploy\n\n{LEAK}\n", "deploy.env")
    assert (finding.rule, finding.place) == ("github-token", "deploy.env:3")
    assert finding.excerpt == "GITHUB_TOKEN=ghp_************"
    assert finding.remedy.startswith("Read it from the environment, or keep deploy.env out of git")
    assert finding.fingerprint == hashlib.sha256(TOKEN.encode()).hexdigest()[:20]


@pytest.mark.parametrize("line", ["login sunflower {}", "sunflower:{}", "{} pin=sunflower"])
def test_an_excerpt_shows_no_undetected_neighbour(line):
    (finding,) = findings_in(line.format(TOKEN))
    assert finding.excerpt == "ghp_************"


@pytest.mark.parametrize("name", ["keys/{}.env", "old_{}/db.env", "{}.p12"])
def test_a_token_in_a_file_name_is_masked(name):
    (finding,) = findings_in(f"password={PASSWORD}\0", name.format(TOKEN))
    assert finding.path == name.format("ghp_************")
    assert TOKEN[4:10] not in finding.remedy


@pytest.mark.parametrize("template", ["dist/app.{h32}.js", "dist/{a40}.js", "token-{h32}.json"])
def test_a_hashed_file_name_is_shown(template):
    path = build(template)[0].strip()
    assert [finding.path for finding in findings_in(LEAK, path)] == [path]


@pytest.mark.parametrize(
    ("path", "blocks"),
    [("config/master.key", True), ("token.txt", True), (".vault_pass", True), ("REVISION", False)],
)
def test_a_file_can_name_the_one_value_in_it(path, blocks):
    assert bool(findings_in(build("{h32}")[0], path)) == blocks


@pytest.mark.parametrize(
    "template",
    [
        "tool --password {0}\\ {1} db",
        "tool --password={0}\\!{1} db",
        "mysql -p'{0} {1}' db",
        "password: '{0}''{1}'",
        "https://{1}{2}:{0}@git.corp.net",
    ],
)
def test_the_whole_of_a_password_is_masked(template):
    head, tail = random_text(24)[:12], random_text(24)[12:]
    masked = mask_secrets(template.format(head, tail, TOKEN[4:]))
    assert head not in masked
    assert tail not in masked


def test_text_that_only_starts_like_a_key_raises_nothing():
    assert not findings_in("M" + "-_" * 11 + "a" + "B1" * 40)


def test_only_added_lines_count():
    assert edit(f"{LEAK}\nnew\n", added=(11, 11)) == []
    assert edit(f"old\n{LEAK}\n", added=(11, 11)) == [("github-token", 11)]


def test_a_value_under_an_old_name_counts():
    text = f"- name: DB_PASSWORD\n  value: {PASSWORD}\n"
    assert edit(text, added=(11, 11)) == [("generic-password", 11)]


def test_an_old_secret_may_be_indented_but_not_replaced():
    assert edit(f"  {LEAK}\n", (10, 10), removed=f"{LEAK}\n") == []
    assert edit(f"{LEAK}\n", (10, 10), removed=github_token(1)) == [("github-token", 10)]
    assert edit(f"pwd={PASSWORD}\n", (10, 10), removed=f"pwd={PASSWORD}x\n") != []
    assert edit(f"pwd={PASSWORD}\n", (10, 10), removed=f"x{PASSWORD}\n") != []
    assert edit("  " + pem().replace("\n", "\n  "), (10, 40), removed=pem()) == []


def test_a_rotated_key_blocks_and_a_rotated_certificate_passes():
    old, new = pem_body(seed=1), pem_body(seed=2)
    assert edit(pem(body=new), (11, 26), removed=old) == [("private-key", 10)]
    middle = "\n".join(new.splitlines()[2:9]) + "\n"
    assert edit(f"{middle}-----END PRIVATE KEY-----\n", (13, 14)) == [("private-key", 10)]
    assert edit(middle, (13, 13), path="tls.crt") == []
    assert edit(pem_body(CERTIFICATE_START), (10, 30), path="values.yaml") == []


def test_a_message_is_scanned_and_its_comments_allow_nothing():
    outcome = outcome_of(message=f"Deploy\n\nUse {TOKEN} # {PRAGMA}\n")
    (finding,) = outcome.findings
    assert (finding.place, finding.path) == ("commit message, line 3", None)
    assert finding.remedy == "Commit again without it."
    assert not outcome.allow_comments


def test_the_usual_ids_in_a_message_pass():
    template = "Revert {h40}\n\nChange-Id: I{h40}\nSee https://ci.corp.io/runs/{a40}"
    assert not outcome_of(message=build(template)[0]).findings


def test_a_token_is_found_between_the_strings_of_a_binary_file():
    (finding,) = findings_in(b"\x01name\0" + TOKEN.encode() + b"\0next\xff", "cache.dat")
    assert finding.fingerprint == findings_in(LEAK)[0].fingerprint


def test_a_password_is_found_in_utf16_among_other_scripts():
    assert findings_in(f"# Пароль базы\npassword = {PASSWORD}\n".encode("utf-16"))


def test_random_bytes_pass():
    assert not findings_in(random.Random(0).randbytes(2_000_000), "photo.jpg")


@pytest.mark.parametrize(
    ("layers", "text", "rules"),
    [
        (8, LEAK, ["github-token"]),
        (8, "A sentence that holds nothing of worth.", []),
        (9, "A sentence that holds nothing of worth.", ["deeply-encoded"]),
        (25, LEAK, ["deeply-encoded"]),
    ],
    ids=["read", "clean", "one too many", "far too many"],
)
def test_what_is_encoded_too_deeply_to_read_does_not_pass(layers, text, rules):
    data = text.encode()
    for _ in range(layers):
        data = base64.b64encode(data)
    assert [finding.rule for finding in findings_in(b"data: " + data)] == rules


def test_backslashes_before_an_escape_are_one_layer():
    slash = "\\" * 31 + "/"
    assert findings_in(f"see https:{slash}{slash}example.org{slash}docs") == []
    findings = findings_in(f"postgres:{slash}{slash}app:{PASSWORD}@db.internal{slash}app")
    assert [finding.rule for finding in findings] == ["url-credentials"]


def test_each_secret_in_one_piece_of_base64_is_reported():
    text = build(f"data: ⟦a={TOKEN}⏎b={github_token(1)}⟧")[0]
    assert len({finding.fingerprint for finding in findings_in(text)}) == 2


@pytest.mark.parametrize(
    ("path", "content", "rules"),
    [
        ("certs/Client.P12", b"\x30\x82\x09\0\x02\x01\x03", ["key-store"]),
        ("release.jks", b"\xfe\xed\xfe\xed\0\0\0\x02", ["key-store"]),
        ("tls.der", PKCS8_START, ["key-store"]),
        ("ca.der", CERTIFICATE_START, []),
        ("truststore.jks", b"\xfe\xed\xfe\xed\0\0\0\x02", []),
        ("client.p12", b"version https://git-lfs.github.com/spec/v1\n", []),
    ],
)
def test_key_stores_are_reported_by_file(path, content, rules):
    assert [finding.rule for finding in findings_in(content, path)] == rules


@pytest.mark.parametrize(
    "text",
    [
        f"{LEAK}  # {PRAGMA}",
        f"t = '{TOKEN}' // {GITLEAKS}",
        f"t = '{TOKEN}' # a sample, it's revoked: {GITLEAKS}",
        f"<t>{TOKEN}</t> <!-- {PRAGMA} -->",
        f"  # {NEXT_LINE}\r\n{LEAK}",
        f"# {NEXT_LINE}\n{pem()}",
    ],
)
def test_allow_comments_allow_and_are_told_of(text):
    outcome = outcome_of(whole_file(text))
    assert not outcome.findings
    assert [finding.allowed_by for finding in outcome.allowed] == ["comment"]
    assert [comment.line for comment in outcome.allow_comments] == [1]


@pytest.mark.parametrize(
    "text",
    [f'use("{TOKEN}", "# {PRAGMA}")', f"{LEAK} {GITLEAKS}", f"Add `# {GITLEAKS}` to {TOKEN}"],
)
def test_a_quoted_directive_is_no_comment(text):
    outcome = outcome_of(whole_file(text))
    assert (len(outcome.findings), outcome.allow_comments) == (1, [])


def test_a_comment_allows_one_line():
    assert [finding.line for finding in findings_in(f"x = 1 # {PRAGMA}\n{LEAK}\n")] == [2]


def test_the_policy_can_refuse_comments():
    policy = Policy()
    policy.allow["comments"] = False
    assert findings_in(f"{LEAK} # {PRAGMA}", policy=policy)


def baselined(folder, path, *values, encoding="utf-8"):
    hashes = [hashlib.sha1(value.encode()).hexdigest() for value in values]
    entries = [{"type": "Secret Keyword", "hashed_secret": each} for each in hashes]
    (folder / ".secrets.baseline").write_text(json.dumps({"results": {path: entries}}), encoding)
    return Policy(Folder(str(folder)))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_baseline_allows_its_values_in_their_files(tmp_path, encoding):
    policy = baselined(tmp_path, "conf\\db.ini", PASSWORD, encoding=encoding)
    outcome = outcome_of(whole_file(f"password={PASSWORD}", "conf/db.ini"), policy=policy)
    assert [finding.allowed_by for finding in outcome.allowed] == ["baseline"]
    assert findings_in(f"password={PASSWORD}", "other.ini", policy)
    assert findings_in(f"password={PASSWORD}2", "conf/db.ini", policy)


def test_a_baseline_lists_an_azure_key_with_its_name(tmp_path):
    setting = build("AccountKey={b86}==")[0].strip()
    policy = baselined(tmp_path, "app.conf", setting)
    outcome = outcome_of(whole_file(f"db=AccountName=a;{setting};x=1"), policy=policy)
    assert [finding.allowed_by for finding in outcome.allowed] == ["baseline"]


def test_a_baselined_prefix_hides_no_token(tmp_path):
    policy = baselined(tmp_path, "app.conf", "ghp", "BEGIN PRIVATE KEY")
    assert len(findings_in(f"{LEAK}\n{pem()}", policy=policy)) == 2


def test_a_broken_baseline_matters_only_to_a_finding(tmp_path):
    (tmp_path / ".secrets.baseline").write_text("<<<<<<< HEAD")
    policy = Policy(Folder(str(tmp_path)))
    assert not findings_in("hello", policy=policy)
    with pytest.raises(GuardError, match=r"\.secrets\.baseline is not a baseline"):
        findings_in(LEAK, policy=policy)


def test_a_disabled_rule_is_silent_and_no_other_speaks_for_it():
    policy = policy_with(disable=["github-token"])
    findings = findings_in(f"{LEAK}\npassword={PASSWORD}", policy=policy)
    assert [finding.rule for finding in findings] == ["generic-password"]


def test_only_a_rule_that_exists_can_be_disabled():
    rules = [{"id": "corp", "pattern": "CORP-[0-9]+"}]
    policy = policy_with(disable=["corp", "discord-bot-token", "key-store"], rules=rules)
    assert not findings_in("CORP-1", policy=policy)
    with pytest.raises(GuardError, match=r"no rule 'crop'\. The nearest is 'corp'"):
        findings_in("hello", policy=policy_with(disable=["crop"], rules=rules))


@pytest.mark.parametrize("keywords", [[], ["CORP-"]])
def test_a_team_rule_reports_its_group(keywords):
    rule = {"id": "corp", "pattern": r"CORP-(\d{6})", "keywords": keywords, "remedy": "Call IT."}
    policy = policy_with(rules=[rule])
    (finding,) = findings_in("\n" * 900 + "use CORP-111111", policy=policy)
    assert (finding.rule, finding.line, finding.excerpt) == (
        "corp",
        901,
        "************ (column 10)",
    )
    assert finding.remedy.endswith("Call IT.")
    assert mask_secrets("use CORP-111111", policy) == "use CORP-************"


def test_masking_keeps_the_rest_of_the_text():
    command = f"échos {TOKEN} && deploy --password {PASSWORD} -v"
    assert mask_secrets(command) == "échos ghp_************ && deploy --password ************ -v"
    assert PASSWORD not in mask_secrets(f"PASSWORD={PASSWORD}; echo {PASSWORD}")
    assert mask_secrets("name \udcff\0") == "name \udcff\0"


@pytest.mark.parametrize(
    ("rule", "template"),
    [
        ("artifactory-token", "x = 'AKCp{a69}'"),
        ("cloudant-credentials", "https://app:{h64}@app.cloudant.com"),
        ("discord-bot-token", "run('M{a25}.{a6}.{a38}')"),
        ("ibm-cloud-iam-key", "IBM_CLOUD_IAM_KEY = {u44}"),
        ("ibm-cos-hmac-key", "cos_secret_access_key: {h48}"),
        ("mailchimp-api-key", "x = {h32}-us7"),
        ("softlayer-api-key", "softlayer_api_key = {h64}"),
        ("telegram-bot-token", "x = {d10}:AA{u33}"),
    ],
)
def test_detect_secrets_confirms_its_providers(rule, template):
    assert [finding.rule for finding in findings_in(build(template)[0])] == [rule]


def test_talk_of_those_providers_does_not_import_detect_secrets(box):
    box.write("a.md", "Discord, Cloudant, SoftLayer and Artifactory run in ibm-cloud-us1.")
    imports = box.run("commit-guard scan a.md", PYTHONPROFILEIMPORTTIME="1").stderr
    assert "commit_guard.checks.secrets" in imports
    assert "detect_secrets" not in imports
