"""Moved to report.text."""

from commit_guard.report.text import headline as headline
