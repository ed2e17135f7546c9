"""Which files and variables hold secrets."""

from __future__ import annotations

import os

from commit_guard.agents import SETTINGS_SIGNS, all_agents
from commit_guard.core.paths import folded_names
from commit_guard.hook.guards.paths import ends_with, home_folder, start_of, word_set

ENV_FILE, PRIVATE_KEY, CREDENTIALS = "environment file", "private key", "credentials"

LONGEST_SETTINGS = 1 << 16
SEPARATORS = str.maketrans(dict.fromkeys(".-_{},*", " "))
# A name with one of these words is meant to be shared.
SHARED = word_set("example examples sample samples template tmpl tpl dist defaults schema")
ENCRYPTED = (".age", ".enc", ".encrypted", ".gpg", ".vault")
LANGUAGES = "c cjs cpp cs ex go h java js jsx kt mjs php py pyc pyi rb rs scala swift ts tsx vue"
SOURCE_CODE = tuple(f".{ending}" for ending in LANGUAGES.split())
NEVER_SECRET = (".pub", ".md", ".rst", *ENCRYPTED, *SOURCE_CODE)

SSH_KEYS = ("id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", "ssh_host_")
NOT_SSH_KEYS = ("config", "conf.d", "known_hosts", "authorized_keys", "allowed_signers", "rc")
KEY_STORES = (".jks", ".keystore", ".p12", ".p8", ".pfx", ".ppk")
PUBLIC = word_set("ca cacert cert certificate certs chain fullchain bundle pub pubkey public csr")

CREDENTIAL_FILES = word_set("""
    .aws/credentials .boto .s3cfg
    application_default_credentials.json gcloud/credentials.db gcloud/access_tokens.db
    .azure/accesstokens.json msal_token_cache.json msal_token_cache.bin
    service_principal_entries.json service_principal_entries.bin
    .kube/config kubeconfig kubeconfig.yaml kubeconfig.yml k3s/k3s.yaml kubernetes/admin.conf
    .docker/config.json .dockercfg containers/auth.json
    .npmrc .pypirc pypoetry/auth.toml .gem/credentials .cargo/credentials .cargo/credentials.toml
    .terraformrc terraform.rc credentials.tfrc.json terraform.tfvars terraform.tfvars.json
    config/secrets.yml .vault-token .dev.vars
    .netrc _netrc .git-credentials git/credentials gh/hosts.yml .pgpass .my.cnf
""")
CREDENTIAL_ENDINGS = (".tfstate", ".tfstate.backup", ".auto.tfvars", ".kubeconfig")
CREDENTIAL_CACHES = ("/.aws/sso/cache/", "/.aws/cli/cache/", "/gcloud/legacy_credentials/")
# Variables that move a credentials file.
CREDENTIAL_VARIABLES = word_set("""
    AWS_SHARED_CREDENTIALS_FILE GOOGLE_APPLICATION_CREDENTIALS KUBECONFIG NETRC
""")
# Below the home folder. In a project, folders with these names hold ordinary settings.
CREDENTIAL_FOLDERS = (".ssh", ".gnupg", ".aws", ".azure", ".kube", ".docker", ".config/gcloud")

SECRET_WORDS = word_set("apikey credentials key pass passphrase passwd password pat secret token")
# A name that ends in one of these says where a secret is, or how to get one.
PLAIN_ENDINGS = word_set("dir endpoint file id length limit name path type url")
PLAIN_WORDS = word_set("cache idempotency partition public publishable sort")


def kind_by_name(path: str) -> str | None:
    """The kind of secret file, if any. It is opened only if its name leaves that open."""
    if _is_an_agents_login(path.lower().replace("\\", "/")):
        return CREDENTIALS
    if path.endswith(NEVER_SECRET) or not (names := folded_names(path)) or _is_shared(names[-1]):
        return None
    if is_env_file(path):
        return ENV_FILE
    if _is_credentials(path, names):
        return CREDENTIALS
    return PRIVATE_KEY if _is_private_key(path, names) and not os.path.isdir(path) else None


def kind(path: str) -> str | None:
    """The kind of secret file, by its name or else by its start: a key can have any name."""
    if found := kind_by_name(path):
        return found
    if _is_credential_folder(path):
        return CREDENTIALS
    if any(path in os.environ.get(name, "").split(os.pathsep) for name in CREDENTIAL_VARIABLES):
        return CREDENTIALS
    start = (start_of(path, 300) or b"").removeprefix(b"\xef\xbb\xbf").lstrip()
    if not start or _is_shared(folded_names(path)[-1]):
        return None
    if start.startswith(b"-----BEGIN") and b"PRIVATE KEY" in start.partition(b"\n")[0]:
        return PRIVATE_KEY
    is_account = start[:1] == b"{" and b'"service_account"' in start and b'"private_key' in start
    return CREDENTIALS if is_account else None


def text_of(path: str) -> str | None:
    """A file's text, or None if we cannot read it, or it is too long to be one of settings."""
    content = start_of(path, LONGEST_SETTINGS + 1)
    if content is None or len(content) > LONGEST_SETTINGS:
        return None
    return content.replace(b"\0", b"").decode("utf-8-sig", errors="replace")


def holds_a_secret(path: str) -> bool:
    """Whether a file's content has a secret, or cannot be read. Scratch files are judged so."""
    from commit_guard.checks.secrets import mask_secrets

    text = text_of(path)
    return text is None or "\ufffd" in text or mask_secrets(text) != text


def is_env_file(path: str) -> bool:
    name = "".join(folded_names(path)[-1:])
    rest = name.removeprefix(".envrc").removeprefix(".env")
    is_named = (rest != name and not rest[:1].isalpha()) or name.endswith(".env")
    # A folder called .env is a virtual environment.
    return is_named and not _is_shared(name) and not os.path.isdir(path)


def is_secret_name(name: str) -> bool:
    words = name.lower().split("_")
    if words[-1] in PLAIN_ENDINGS or PLAIN_WORDS & {*words} or name in CREDENTIAL_VARIABLES:
        return False
    return bool(SECRET_WORDS & {*words}) or words[-1].endswith("password")


def _words(name: str) -> set[str]:
    return set(name.translate(SEPARATORS).split())


def _is_shared(name: str) -> bool:
    if name.endswith(NEVER_SECRET):
        return True
    # `example.com.key` is a site's key.
    words = _words(name.rpartition(".")[2] if name.count(".") > 1 and ".env" not in name else name)
    return bool(SHARED & words)


def _is_private_key(path: str, names: list[str]) -> bool:
    name = names[-1]
    if name.startswith(SSH_KEYS) or name.endswith(KEY_STORES) or name == "secring.gpg":
        return True
    if ".ssh" in names[:-1]:
        return not names[names.index(".ssh") + 1].startswith(NOT_SSH_KEYS)
    if not name.endswith((".pem", ".key")):
        return False
    content = (start_of(path, 1 << 20) or b"").replace(b"\0", b"")
    if content.startswith(b"PK\3\4"):  # a Keynote presentation
        return False
    if b"-----BEGIN" in content:
        return b"PRIVATE KEY" in content
    return not PUBLIC & _words(name.rpartition(".")[0]) or "key" in _words(name)


def _is_credentials(path: str, names: list[str]) -> bool:
    if names[-1] == ".npmrc" and (content := start_of(path, 1 << 16)) is not None:
        return _holds_a_login(content)
    whole = "/".join(["", *names])
    return (
        ends_with(path, CREDENTIAL_FILES)
        or names[-1].endswith(CREDENTIAL_ENDINGS)
        or any(cache in whole for cache in CREDENTIAL_CACHES)
    ) and not os.path.isdir(path)


def _is_an_agents_login(path: str) -> bool:
    return any(sign in path for sign in SETTINGS_SIGNS) and any(
        path.endswith(f"/{ending}") for agent in all_agents() for ending in agent.secret_files
    )


def _is_credential_folder(path: str) -> bool:
    home = "/".join([*folded_names(home_folder()), ""])
    return "/".join(folded_names(path)).removeprefix(home).rstrip("/*") in CREDENTIAL_FOLDERS


def _holds_a_login(npmrc: bytes) -> bool:
    """Most projects commit an .npmrc that has only settings, or names a variable."""
    for line in npmrc.replace(b"\0", b"").lower().splitlines():
        key, _, value = line.partition(b"=")
        has_userinfo = b"@" in value.partition(b"://")[2].partition(b"/")[0]
        if (b"_auth" in key or b"_password" in key or has_userinfo) and b"${" not in value:
            return True
    return False
