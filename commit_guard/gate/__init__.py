"""The git gate: hooks that see each finished commit, however it was made, and each push."""

SKIP_VARIABLE = "COMMIT_GUARD_SKIP"


def is_live(repository, **options):  # type: ignore[no-untyped-def]
    from commit_guard.gate import installed

    return installed.is_live(repository, **options)
