"""The credential formats that providers have published, as data. See docs/providers.md."""

from __future__ import annotations

from commit_guard.checks.secrets.providers import (
    ai,
    blockchain,
    business,
    cloud,
    code,
    identity,
    messaging,
    operations,
    payments,
    social,
)
from commit_guard.checks.secrets.providers.rule import Rule

RULES: tuple[Rule, ...] = (
    *ai.RULES,
    *blockchain.RULES,
    *business.RULES,
    *cloud.RULES,
    *code.RULES,
    *identity.RULES,
    *messaging.RULES,
    *operations.RULES,
    *payments.RULES,
    *social.RULES,
)
