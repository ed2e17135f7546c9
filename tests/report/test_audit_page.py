"""The audit's HTML page, as its source and in a real browser."""

import html
import json
import os
import re
import shutil
import subprocess
from base64 import b64encode
from hashlib import sha256

import pytest

from commit_guard.report.audit_page import render_page
from commit_guard.report.worklist import Audit, AuditedRepository, AuditedSecret, Origin, State

HOSTILE = '"><img src=x onerror="document.title=\'broken\'"></script>{{7*7}}\u202e\udcff'
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
    " --disable-component-update --disable-sync"
)
# It uses the page as a person would, and leaves what it saw in an attribute.
PROBE = """
const $ = (selector) => document.querySelector(selector), seen = {};
const ranks = () => [...document.querySelectorAll("tbody tr")]
  .filter((row) => row.offsetParent).map((row) => Number(row.dataset.rank));
const set = (name, value) => {
  $(`[name=${name}]`).value = value;
  $(`[name=${name}]`).dispatchEvent(new Event("input", { bubbles: true }));
};
seen.start = [ranks().length, $("#shown").textContent];
$("#more").click(); seen.all = ranks().length;
set("state", "revoked"); seen.revoked = ranks().length;
$(".bar[data-value='Under a month']").click(); seen.recent = ranks().length; set("age", "");
$(".bar[data-field=repository]:nth-of-type(2)").click(); seen.odd = ranks().length;
set("repository", ""); set("search", "FILE-17. token"); seen.search = ranks().length;
set("search", ""); $("[data-key=added]").click(); $("[data-key=added]").click();
seen.newest = $("tbody tr:not([hidden])").dataset.added;
seen.images = document.images.length;
seen.requests = performance.getEntriesByType("resource").length;
seen.overflows = document.documentElement.scrollWidth > innerWidth;
document.body.dataset.seen = JSON.stringify(seen);
"""


def secret(number, text):
    date = "2030-01-01T00:00:00Z" if number < 3 else f"{2020 + number % 5}-01-01T00:00:00Z"
    first = Origin("a" * 40, text, date, None, None, None, f"{text}/file-{number}.env:1")
    state = State.REVOKED if number % 10 == 9 else State.OPEN
    facts = (True, True, (f"refs/heads/{text}",), first, True, "local-0")
    return AuditedSecret(f"{number:020x}", "a-token", text, text, state, *facts, reason=text)


@pytest.fixture(scope="module")
def page():
    clones = [
        AuditedRepository("/work/app", None, [secret(n, "Pat") for n in range(290)], 9, 2, []),
        AuditedRepository(
            f"/work/{HOSTILE}", None, [secret(n, HOSTILE) for n in range(290, 300)], 1, 0, [HOSTILE]
        ),
    ]
    return render_page(Audit("1.0", "2030-01-15T12:00:00Z", clones, {HOSTILE: HOSTILE}))


def test_names_stay_text(page):
    page.encode()  # a name need not be UTF-8
    assert ("<img" in page, "\u202e" in page, page.count("</script>")) == (False, False, 1)
    assert ("{{7*7}}" in page, "270 secrets to revoke" in page) == (True, True)


@pytest.mark.parametrize(
    ("errors", "heading"), [({}, "No secret is open"), ({"a": "b"}, "The audit is incomplete")]
)
def test_a_page_without_secrets_says_whether_all_was_read(errors, heading):
    assert heading in render_page(Audit("1.0", "2030-01-15T12:00:00Z", errors=errors))


@pytest.mark.slow
@pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
def test_it_filters_sorts_and_prints_in_a_browser(page, tmp_path):
    digest = b64encode(sha256(PROBE.encode()).digest()).decode()
    probed = page.replace("script-src ", f"script-src 'sha256-{digest}' ")
    (tmp_path / "page.html").write_text(f"{probed}<script>{PROBE}</script>", encoding="utf-8")
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    command = [CHROMIUM, *FLAGS.split(), *as_root, f"--user-data-dir={tmp_path}/profile"]
    command += ["--host-resolver-rules=MAP * ~NOTFOUND", f"--print-to-pdf={tmp_path}/page.pdf"]
    done = subprocess.run(
        [*command, "--dump-dom", (tmp_path / "page.html").as_uri()],
        env={"PATH": os.environ["PATH"], "HOME": str(tmp_path)},
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert json.loads(html.unescape(re.search('data-seen="([^"]*)"', done.stdout)[1])) == {
        "start": [200, "Showing 270 of 300 (open)."],
        "all": 270,
        "revoked": 30,
        "recent": 3,
        "odd": 9,
        "search": 1,
        "newest": "2030-01-01",
        "images": 0,
        "requests": 0,
        "overflows": False,
    }
    assert len(re.findall(rb"/Type /Page\b", (tmp_path / "page.pdf").read_bytes())) > 10
