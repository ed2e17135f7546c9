"""Secrets inside archives, and archives that cannot be read."""

import bz2
import gzip
import io
import lzma
import random
import sys
import tarfile
import zipfile

import pytest
from detector_support import pem
from support import LEAK, TOKEN, github_token, random_text

from commit_guard.checks import run_checks
from commit_guard.checks.secrets.archives import reader
from commit_guard.core.change import Change
from commit_guard.core.hunks import contents_of_bytes
from commit_guard.core.policy import Policy

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

WITH_CHECKSUM = {zstd.CompressionParameter.checksum_flag: 1}
SCRIPT = b'#!/bin/sh\nexec java -jar "$0"\n'
SECRET = f"# settings\n{LEAK}\n".encode()
NOISE = random.Random(0).randbytes(40_000)


def zipped(files, method=zipfile.ZIP_DEFLATED):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", method) as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data, method)
    return content.getvalue()


def tarred(files, **options):
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w", **options) as archive:
        for name, data in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return content.getvalue()


def outcome_of(content, path="data"):
    return run_checks([Change(contents_of_bytes(path, content))], Policy())


def not_read(content):
    (warning,) = outcome_of(content).warnings
    assert (warning.rule, warning.path) == ("archive-not-read", "data")
    return warning.excerpt


PACKERS = {
    "zip": zipped,
    "stored zip": lambda files: zipped(files, zipfile.ZIP_STORED),
    "bzip2 in zip": lambda files: zipped(files, zipfile.ZIP_BZIP2),
    "lzma in zip": lambda files: zipped(files, zipfile.ZIP_LZMA),
    "tar": tarred,
    "gnu tar": lambda files: tarred(files, format=tarfile.GNU_FORMAT),
    "tar.gz": lambda files: gzip.compress(tarred(files)),
    "tar.bz2": lambda files: bz2.compress(tarred(files)),
    "tar.xz": lambda files: lzma.compress(tarred(files), preset=0),
    "tar.lzma": lambda files: lzma.compress(tarred(files), lzma.FORMAT_ALONE, preset=0),
    "tar.zst": lambda files: zstd.compress(tarred(files), options=WITH_CHECKSUM),
    "jar in tar.gz": lambda files: gzip.compress(tarred({"lib/a.jar": zipped(files)})),
    "tar.gz in zip": lambda files: zipped({"a.tgz": gzip.compress(tarred(files))}),
}
each_packer = pytest.mark.parametrize("pack", PACKERS.values(), ids=PACKERS)


@each_packer
def test_a_secret_is_found_once_whatever_the_archive_is_called(pack):
    outcome = outcome_of(pack({"logo.png": NOISE, "empty": b"", "été/.env": SECRET}))
    (finding,) = outcome.findings
    assert (finding.rule, finding.path, outcome.warnings) == ("github-token", "data", [])
    assert "été/.env, line 2: GITHUB_TOKEN=ghp_*" in finding.excerpt
    assert "keep data out of git" in finding.remedy


@each_packer
def test_a_clean_archive_passes_in_silence(pack):
    assert not any(outcome_of(pack({"logo.png": NOISE, "README": b"Hello\n"})).lists())


@each_packer
def test_damage_is_told_or_harmless(pack):
    content, generator = pack({"logo.png": NOISE[:2000], ".env": SECRET}), random.Random(1)
    for _ in range(15):
        place = generator.randrange(10, len(content.rstrip(b"\0")) - len(SECRET))
        outcome = outcome_of(content[:place] + b"\xff\xfe" + content[place + 2 :])
        assert outcome.findings or outcome.warnings, place


@pytest.mark.parametrize("compress", [gzip.compress, bz2.compress, lzma.compress])
def test_every_stream_of_a_compressed_file_is_read(compress):
    (finding,) = outcome_of(compress(b"first\n") + compress(SECRET), "a.z").findings
    assert "Read it from the environment, or keep a.z out" in finding.remedy
    assert finding.excerpt.startswith("line 3: ")


def test_what_comes_before_the_damage_is_checked():
    outcome = outcome_of(gzip.compress(SECRET + NOISE)[:-5000])
    assert [finding.rule for finding in outcome.findings] == ["github-token"]
    assert outcome.warnings[0].excerpt == "Not read: its gzip data is damaged"


def test_keys_and_bytes_around_the_files_are_checked():
    content = zipped({"id_rsa": pem(), "release.jks": b"\xfe\xed\0\0"}) + SECRET
    rules = [finding.rule for finding in outcome_of(content).findings]
    assert rules == ["private-key", "key-store", "github-token"]


@pytest.mark.parametrize(
    "wrap",
    [
        lambda files: SCRIPT + zipped(files),
        lambda files: SCRIPT + gzip.compress(tarred(files)),
        lambda files: SCRIPT + b"exit 0\r\n" + lzma.compress(tarred(files), preset=0),
        lambda files: b"MZ" + NOISE + zipped(files) + b"a signature",
        lambda files: b"\x7fELF" + NOISE * 30 + zipped(files),
        lambda files: b"@echo off\r\n" + zipped(files),
        lambda files: gzip.compress(tarred({"boot.jar": SCRIPT + zipped(files)})),
        lambda files: zipped({"logo.png": b"\x89PNG" + NOISE + zipped(files)}),
    ],
)
def test_an_archive_is_read_behind_a_script_or_a_program(wrap):
    (finding,) = outcome_of(wrap({".env": SECRET + b"\n" * 999})).findings
    assert ".env, line 2: GITHUB_TOKEN=ghp_*" in finding.excerpt
    assert not any(outcome_of(wrap({"README": b"Hello\n"})).lists())


def test_the_script_in_front_of_an_archive_is_read_too():
    script = SCRIPT + f"DB_PASSWORD={random_text(16)}\n".encode()
    (finding,) = outcome_of(script + zipped({"README": b"Hello\n"})).findings
    assert finding.rule == "generic-password"


def test_a_program_that_only_knows_of_zip_files_is_no_archive():
    program = b"\x7fELF" + NOISE + b"PK\3\4\0PK\1\2\0" + NOISE[:999] + b"PK\5\6" + bytes(40)
    assert not any(outcome_of(program).lists())


def test_a_token_in_a_name_is_found_and_not_shown():
    outcome = outcome_of(gzip.compress(tarred({f"{github_token(1)}/.env": SECRET})))
    assert len(outcome.findings) == 2
    assert all(github_token(1) not in finding.excerpt for finding in outcome.findings)


DELETED = f"<w:del><w:r><w:delText>{TOKEN}</w:delText></w:r></w:del>"


@pytest.mark.parametrize(
    "paragraph",
    [
        f"{DELETED}<w:ins><w:t>REDACTED</w:t></w:ins>",
        f"<w:ins><w:t>REDACTED</w:t></w:ins>{DELETED}",
        f"<w:del><w:delText>old</w:delText></w:del><w:ins><w:t>{TOKEN}</w:t></w:ins>",
        f"<w:del><w:delText>old</w:delText></w:del><w:ins>{DELETED}</w:ins><w:ins>new</w:ins>",
        f"<w:moveFrom><w:t>{TOKEN}</w:t></w:moveFrom><w:ins><w:t>gone</w:t></w:ins>",
        f"<w:rPr><w:del/></w:rPr>{TOKEN[:9]}<w:del><w:delText>{TOKEN[9:]}</w:delText></w:del>",
    ],
)
def test_text_under_track_changes_is_read(paragraph):
    document = zipped({"word/document.xml": f"<w:p><w:t>Use </w:t>{paragraph}</w:p>"})
    assert [finding.rule for finding in outcome_of(document).findings] == ["github-token"]


def test_deleted_text_of_an_open_document_is_read():
    change = f"<dc:date>2026-01-01T09:00:00</dc:date><text:p>{TOKEN}</text:p>"
    document = zipped({"mimetype": "", "content.xml": f"<text:deletion>{change}</text:deletion>"})
    assert [finding.rule for finding in outcome_of(document).findings] == ["github-token"]


def test_a_word_that_a_document_cuts_up_is_read_whole():
    runs = "".join(f'<w:r w:rsid="0A"><w:t>{part}</w:t></w:r>' for part in (TOKEN[:9], TOKEN[9:]))
    document = f"<w:body><w:p><w:t>Use</w:t></w:p><w:p>{runs}</w:p><w:p><w:t>x</w:t></w:p></w:body>"
    (finding,) = outcome_of(zipped({"word/document.xml": document}), "notes.docx").findings
    assert finding.excerpt.startswith("word/document.xml, line 2: ")


def test_a_sheet_is_read_by_rows():
    strings = "".join(f"<si><t>{text}</t></si>" for text in ("name", "a &amp; b, c", TOKEN))
    sheet = (
        '<row><c r="A1" t="s"><v>0</v></c><c r="B1"/><c r="C1" t="s"><v>1</v></c></row>'
        '<row><c r="B2"><v>7</v></c><c r="C2" t="s"><v>2</v></c></row>'
    )
    content = zipped({"xl/sharedStrings.xml": strings, "xl/worksheets/sheet1.xml": sheet})
    archive = reader.Archive("a.xlsx", iter([content]))
    texts = {name: hunk.text.decode() for name, hunk in archive.hunks()}
    assert texts["xl/worksheets/sheet1.xml"] == f'name,,"a & b, c"\n,7,{TOKEN}\n'


def test_an_encrypted_file_is_named_and_the_others_are_read():
    content = bytearray(zipped({"vault.txt": b"x", ".env": SECRET}))
    content[content.index(b"PK\1\2") + 8] |= 1
    assert not_read(bytes(content)) == "Not read: vault.txt: it is encrypted"
    assert outcome_of(bytes(content)).findings


def test_a_format_that_cannot_be_read_is_named():
    assert "a.7z: the 7z format" in not_read(tarred({"a.7z": b"7z\xbc\xaf\x27\x1c" + NOISE}))
    assert "app.js.br: the Brotli format" in not_read(tarred({"app.js.br": NOISE}))
    assert not outcome_of(b"Ola, mundo\n", "README.pt.br").warnings


def test_layers_are_limited():
    content = SECRET
    for _ in range(reader.MOST_LAYERS):
        content = bz2.compress(content, 1)
    assert outcome_of(content).findings
    assert "more than 8 layers" in not_read(bz2.compress(content, 1))


@pytest.mark.parametrize("packer", ["zip", "bzip2 in zip", "lzma in zip", "tar.bz2"])
def test_expansion_is_limited(packer, monkeypatch):
    content = PACKERS[packer]({"spaces": b" " * 1_000_000 + SECRET})
    assert outcome_of(content).findings
    monkeypatch.setattr(reader, "SECONDS_PAST_RATIO", -1)
    assert "the rest, because it expands to more than 50 times" in not_read(content)
    assert outcome_of(PACKERS[packer]({"noise": NOISE, ".env": SECRET})).findings


def test_the_other_limits_are_told(monkeypatch):
    files = {f"{number}.env": f"A={github_token(number)}\n".encode() for number in range(6)}
    assert "header that is too large" in not_read(tarred({"a" * 100_000: b""}))
    with monkeypatch.context() as patch:
        patch.setattr(reader, "MOST_EXPANDED", 1000)
        assert "expands to more than 0 MB" in not_read(gzip.compress(NOISE))
    monkeypatch.setattr(reader, "MOST_FINDINGS", 4)
    assert "after 4 findings" in not_read(zipped(files))
    monkeypatch.setattr(reader, "MOST_MEMBERS", 3)
    assert "more than 3 files" in not_read(zipped(files))
    assert "more than 3 files" in not_read(tarred(files))
    monkeypatch.setattr(reader, "LARGEST_ZIP", 100)
    assert "a zip file of more than" in not_read(zipped(files))


def test_only_what_is_new_in_a_changed_archive_counts(repo):
    # Its first megabyte stays as it is, so its first piece has no added line.
    files = {"video": random.Random(2).randbytes(1_200_000), "old.env": SECRET}
    path = repo.cwd / "backup"
    path.write_bytes(zipped(files))
    repo.must("git add . && git commit -qm Backup")
    path.write_bytes(zipped(files | {"notes": b"Hello\n"}))
    repo.must("git add . && commit-guard check")
    path.write_bytes(zipped(files | {"new.env": f"A={github_token(1)}\n"}))
    decision, reason = repo.hook("git commit -am More")
    assert decision == "deny"
    assert "new.env, line 1" in reason
    assert repo.places("check") == []
    repo.must("git add .")
    assert repo.places("check") == [("backup", None)]


@pytest.mark.slow
def test_every_boundary_reads_an_archive(repo):
    repo.write("plan", zipped({"tfstate": SECRET}))
    assert repo.places("scan plan") == [("plan", None)]
    assert "tfstate, line 2" in repo.hook("git add . && git commit -m Plan")[1]
    repo.must("git add . && git commit -qm Plan")
    assert "tfstate, line 2" in repo.hook("git push origin HEAD")[1]
    assert repo.places("check --all") == [("plan", None)]
    repo.must("git reset -q --soft HEAD~ && commit-guard install git")
    assert "tfstate, line 2" in repo.run("git commit -m Plan").stderr
