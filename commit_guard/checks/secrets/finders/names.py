"""The former place of judging/names.py, until its last caller has moved."""

from commit_guard.checks.secrets.judging.names import kind_of

__all__ = ["kind_of"]
