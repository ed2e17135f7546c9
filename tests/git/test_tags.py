"""Reading annotated tags."""

import shutil

import pytest

from commit_guard.git.run import Git
from commit_guard.git.tags import all_tags, tag_changes


def messages(repo, *names):
    changes = tag_changes(Git(str(repo.cwd), repo.env), names)
    return {change.message_name: change.message for change in changes}


def test_each_tag_is_read_once_with_the_tags_inside_it(repo):
    repo.must("""
    git tag -am Inner inner && git tag -am 'Outer é' outer inner && git tag -d inner
    git tag light && git tag -am File file HEAD:README.md
    """)
    git = Git(str(repo.cwd), repo.env)
    changes = list(tag_changes(git, ["outer", "refs/tags/outer", "light", "HEAD", "tag", "0" * 40]))
    assert [(change.message_name, change.message, change.committer) for change in changes] == [
        ("message of tag outer", "Outer é\n", "Dev <dev@example.org>"),
        ("message of tag inner", "Inner\n", "Dev <dev@example.org>"),
    ]
    texts = set(messages(repo, *all_tags(git)).values())
    assert texts == {"Outer é\n", "Inner\n", "File\n", None}  # the tagged file has no message
    assert messages(repo) == {}


def test_an_old_tag_may_have_no_tagger_and_no_message(repo):
    tag = repo.must(r"""
    printf 'object %s\ntype commit\ntag old\n' $(git rev-parse HEAD) |
        git hash-object -t tag -w --stdin --literally
    """)
    [change] = tag_changes(Git(str(repo.cwd), repo.env), tag.split())
    assert (change.message, change.committer) == ("", None)


def test_text_that_poses_as_a_signature_is_kept(repo):
    text = "v1\n-----BEGIN PGP SIGNATURE-----\nkey: value\n-----END PGP SIGNATURE-----\n"
    repo.must("git tag -aF - v1", stdin=text)
    assert messages(repo, "v1") == {"message of tag v1": text}


@pytest.mark.skipif(not shutil.which("ssh-keygen"), reason="ssh-keygen is not installed")
def test_a_signature_is_no_part_of_the_message(repo):
    repo.must("""
    ssh-keygen -qt ed25519 -N '' -f ../key
    git -c gpg.format=ssh -c user.signingKey="$PWD/../key" tag -sm Signed v1
    """)
    assert messages(repo, "v1") == {"message of tag v1": "Signed\n"}
