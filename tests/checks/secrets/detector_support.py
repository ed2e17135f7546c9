"""Running the secret check on text, and building that text from the templates in must_*.txt.

Each line of those files is a path and a template, in which:

    {a24}      is 24 random characters of an alphabet in provider_examples.py
    {chosen}   and the other names in PARTS stand for what is built below
    «text»     is the secret, which must be reported and never shown
    ⟦text⟧     is `text` in base64
    ⏎          is a line break, and ␁ a control character
"""

import base64
import random
import re
import textwrap
import uuid
from pathlib import Path

from provider_examples import ALPHABETS
from support import TOKEN

from commit_guard.checks import run_checks
from commit_guard.core.change import Change, Hunk
from commit_guard.core.policy import Policy

PKCS8_START = bytes.fromhex("308204bd020100300d06092a864886f70d0101010500")
CERTIFICATE_START = bytes.fromhex("3082036b30820253a003020102")


def encoded(data):
    return base64.b64encode(data).decode()


def pem_body(start=PKCS8_START, seed=0):
    return textwrap.fill(encoded(start + random.Random(seed).randbytes(700)), 64)


def pem(label="PRIVATE KEY", body=None):
    return f"-----BEGIN {label}-----\n{body or pem_body()}\n-----END {label}-----"


def web_token(claims):
    parts = (b'{"alg":"HS256"}', claims.encode(), random.Random(claims).randbytes(32))
    return ".".join(base64.urlsafe_b64encode(part).decode().rstrip("=") for part in parts)


def drawn(alphabet, length):
    return "".join(random.Random(alphabet).choices(alphabet, k=length))


PARTS = {
    "long_markup": "<li>An item</li>" * 40,
    "token": TOKEN,
    "token_body": TOKEN[4:],
    "chosen": "".join(["Summer", "2024", "!x"]),
    "words_digits": "".join(["blue", "heron", "77"]),
    "plain_words": "".join(["harbour", "lantern"]),
    "passphrase": "-".join(["ladder", "crimson", "otter", "volume"]),
    "phrase": " ".join(["ladder", "crimson", "otter", "volume"]),
    "year": "2024",
    "app_password": " ".join(drawn(ALPHABETS["w"], 16)[n : n + 4] for n in (0, 4, 8, 12)),
    "worded": "-".join(["heron", "gateway", "signing", "key", "2026"]),
    "base58": drawn("123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz", 42),
    "bech32": drawn("023456789acdefghjklmnpqrstuvwxyz", 38),
    "uuid": str(uuid.UUID(int=random.Random(0).getrandbits(128), version=4)),
    "pem": pem(),
    "pem_body": pem_body(),
    "pem_flat": pem_body().replace("\n", ""),
    "pem_escaped": pem().replace("\n", "\\n"),
    "pem_spaced": pem().replace("\n", " "),
    "pem_indented": pem().replace("\n", "\n    "),
    "pem_joined": pem().replace("\n", '\\n" +\n  "'),
    "pem_commented": pem().replace("\n", "\n# "),
    "certificate": pem("CERTIFICATE", pem_body(CERTIFICATE_START, seed=9)),
    "certificate_body": pem_body(CERTIFICATE_START, seed=9),
    "jwt": web_token('{"sub":"u-81","role":"service_role"}'),
    "anonymous_jwt": web_token('{"iss":"supabase","role":"anon"}'),
    "sample_jwt": web_token('{"sub":"1234567890","name":"John Doe"}'),
}


def build(template, seed=0):
    """The text, and the secret in it, if one is marked."""
    generator = random.Random(f"{template}/{seed}")
    text = re.sub(
        r"\{([abudhHlLUwZ])(\d+)\}",
        lambda field: "".join(generator.choices(ALPHABETS[field[1]], k=int(field[2]))),
        template.replace("⏎", "\n").replace("␁", "\1"),
    )
    text = re.sub(r"\{(\w+)\}", lambda field: PARTS.get(field[1], field[0]), text)
    while "⟦" in text:
        text = re.sub(r"⟦([^⟦⟧]*)⟧", lambda inner: encoded(inner[1].encode()), text)
    marked = re.search(r"(?s)«(.*)»", text)
    return re.sub("[«»]", "", text) + "\n", marked and marked[1]


def cases(name):
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    return [line.split(maxsplit=1) for line in lines if line and not line.startswith("#")]


def whole_file(content, path="app.conf"):
    data = content if isinstance(content, bytes) else content.encode()
    return Hunk(path, 1, data, [range(1, data.count(b"\n") + 2)])


DEFAULT_POLICY = Policy()


def outcome_of(*hunks, policy=DEFAULT_POLICY, message=None):
    return run_checks([Change(hunks, message=message)], policy)


def findings_in(content, path="app.conf", policy=DEFAULT_POLICY):
    return outcome_of(whole_file(content, path), policy=policy).findings
