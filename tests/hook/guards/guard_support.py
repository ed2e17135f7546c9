"""A project to guard. No command under test is ever run."""

import os
from unittest import mock

import pytest
from support import TOKEN, Sandbox

from commit_guard.core.verdict import BASH, ToolCall
from commit_guard.hook.guards import objections
from commit_guard.hook.guards.triage import may_object
from commit_guard.shell import readings


def pem(label):
    return f"-----BEGIN {label}-----\nnothing\n-----END {label}-----\n"


FILES = {
    ".env": "DATABASE_PASSWORD=changeme\nPORT=3000\n",
    ".env.example": "DATABASE_PASSWORD=\n",
    ".gitignore": ".env\n",
    ".npmrc": "save-exact=true\n//npm.example.com/:_authToken=${NPM_TOKEN}\n",
    ".claude/settings.json": "{}",
    "api/.npmrc": "//npm.example.com/:_authToken=changeme\n",
    "build/out.js": "",
    "certs/site.pem": pem("CERTIFICATE"),
    "certs/both.pem": pem("CERTIFICATE") + pem("PRIVATE KEY"),
    "deploy": pem("OPENSSH PRIVATE KEY"),
    "docs/index.md": "",
    "package-lock.json": "{}",
    "secrets/db.txt": "",
    "shared/values": "A=1\n",
    "src/secrets/vault.py": "",
    "tools/.env/bin/activate": "",
    "../home/.aws/credentials": "",
    "../home/.npmrc": "_auth=changeme\n",
    "../home/.ssh/work": "",
    "../home/.ssh/config": "",
    "../home/dotfiles/claude.json": "{}",
    "../home/notes/a.txt": "",
}
# Only a file that exists is guarded.
BLANK_FILES = """
    .ENV .Env.Local .env.local .env.production .envrc config/prod.env config/master.key
    config/credentials/production.key example.com.key server.key release.p12 infra/terraform.tfstate
    infra/terraform.tfvars ~/.docker/config.json ~/.netrc ~/.ssh/id_ed25519 ~/.ssh/id_rsa
    ~/.aws/sso/cache/a.json ~/.config/gcloud/application_default_credentials.json ~/.kube/config
    ~/.azure/msal_token_cache.json ~/.pypirc ~/.git-credentials
    ~/.terraform.d/credentials.tfrc.json ~/cluster.yaml
"""
LINKS = {
    "innocent.txt": ".env",
    ".env.staging": "shared/values",
    "vault": "secrets",
    "home-link": "../home",
    "../home/.claude/settings.json": "../dotfiles/claude.json",
}


class Project(Sandbox):
    def __init__(self, root):
        super().__init__(root)
        self.new_repository().must("git branch docs")
        for path in BLANK_FILES.split():
            self.write(path.replace("~", "../home"), "\n")
        for path, content in FILES.items():
            self.write(path, content)
        for path, target in LINKS.items():
            (self.cwd / path).parent.mkdir(exist_ok=True)
            (self.cwd / path).symlink_to(target)
        self.env |= {"GITHUB_TOKEN": TOKEN, "XDG_CONFIG_HOME": str(self.home / ".config")}

    def objections(self, text="", kind=BASH, targets=(), arguments=None):
        cwd = str(self.cwd)
        with mock.patch.dict(os.environ, self.env, clear=True):
            shells = readings(text, cwd, dialect=kind) if text else ()
            commands = [command for shell in shells for command in shell.commands]
            call = ToolCall(kind, cwd, text, targets, arguments=arguments)
            found = objections(call, commands)
            assert may_object(call) or not found, "the triage would pass this"
            return found

    def rules(self, *given, **options):
        return {objection.rule for objection in self.objections(*given, **options)}

    def places(self, *arguments, **options):
        return [objection.place for objection in self.objections(*arguments, **options)]


def each(text, name="line"):
    """One test for each line. `⏎` stands for a line break inside one."""
    lines = [line.strip().replace("⏎", "\n") for line in text.splitlines() if line.strip()]
    return pytest.mark.parametrize(name, lines)
