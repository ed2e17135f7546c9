"""An audit as one HTML file that needs no network. The template is audit_page.html."""

from base64 import b64encode
from collections import Counter
from datetime import date
from hashlib import sha256
from importlib.resources import files

from jinja2 import Environment, StrictUndefined
from markupsafe import Markup

from commit_guard.report.audit import short_names, some_refs
from commit_guard.report.text import count, inert
from commit_guard.report.worklist import Audit, State

# Each band holds the secrets that are less than so many days old.
AGES = {"Under a month": 30, "1 to 6 months": 183, "6 to 12 months": 365, "1 to 3 years": 1096}
OLDEST = "Over 3 years"
MOST_BARS = 8


def render_page(audit: Audit) -> str:
    values, names = audit.values(), short_names(audit)
    added = [min(secret.first.date[:10] for _, secret in copies) for copies in values]
    ages = [_age(day, audit.time[:10]) for day in added]
    still_open = [copies for copies in values if copies[0][1].state == State.OPEN]
    by_age = Counter(ages[: len(still_open)])  # the open ones come first
    by_repository = Counter(names[clone.path] for copies in still_open for clone, _ in copies)
    style, script = _asset("css"), _asset("js")
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.finalize = lambda value: inert(value) if type(value) is str else value
    environment.filters.update(counted=count, some_refs=some_refs)
    return environment.from_string(_asset("html")).render(
        audit=audit,
        names=names,
        rows=list(zip(values, added, ages, strict=True)),
        still_open=still_open,
        by_age=[(age, by_age[age]) for age in (*AGES, OLDEST)],
        by_repository=by_repository.most_common(),
        most_bars=MOST_BARS,
        style=Markup(style),
        script=Markup(script),
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )


def _asset(suffix: str) -> str:
    return (files(__package__) / f"audit_page.{suffix}").read_text(encoding="utf-8")


def _age(day: str, today: str) -> str:
    try:
        days = (date.fromisoformat(today) - date.fromisoformat(day)).days
    except ValueError:
        return OLDEST  # git accepts dates that no calendar has
    return next((band for band, limit in AGES.items() if days < limit), OLDEST)
