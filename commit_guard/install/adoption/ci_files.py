"""The CI job for a repository's forge: writing it, and keeping its pin up to date."""

import re
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from commit_guard import __version__
from commit_guard.ci.source import Remote, Source, own_source
from commit_guard.core.edits import Plan
from commit_guard.core.errors import GuardError
from commit_guard.install.adoption.policy_file import Draft, with_line_ends_of

GITHUB_FILE = ".github/workflows/commit-guard.yml"
GITLAB_FILE = ".gitlab-ci.yml"
CI_FILES = (
    ".github/workflows/*",
    ".gitea/workflows/*",
    ".forgejo/workflows/*",
    GITLAB_FILE,
    ".gitlab/**/*.yml",
    ".circleci/*",
    ".buildkite/*",
    ".ci/*",
    "azure-pipelines.yml",
    "bitbucket-pipelines.yml",
    "Jenkinsfile",
)
NAMED_OUTSIDE_COMMENT = re.compile(rb"(?m)^[^#\n]*commit[-_]guard")
CHECKOUT = "actions/checkout@fbc6f3992d24b796d5a048ff273f7fcc4a7b6c09 # v5.1.0"
PIN = (
    r"(?im)(?<![\w.-])(?P<name>SOURCE(?:\.git)?@)(?P<commit>[0-9a-f]{40,64})(?P<rest>[^#\r\n]*?)"
    r"(?: +# v(?P<version>\d+(?:\.\d+)*))?(?P<comment> +#[^\r\n]*)?(?=\r?$)"
)
# Lines of the jobs that earlier releases wrote, and what is written in their place now.
RENEWED_LINES = {
    r"actions/checkout@v5(?=\s+(?:- uses: \S*commit-guard@|# Python's -I))": CHECKOUT,
    r"default: false(?= # a default before_script or cache)": "default: [tags]",
}


def job_files(top: str) -> list[str]:
    """The CI files that name commit-guard."""
    paths = [path for pattern in CI_FILES for path in sorted(Path(top).glob(pattern))]
    return [
        path.relative_to(top).as_posix()
        for path in paths
        if path.is_file() and NAMED_OUTSIDE_COMMENT.search(path.read_bytes())
    ]


def diagnose(top: str) -> tuple[str, str, str]:
    """A line for `doctor`: its status, what was found, and what to do."""
    if not (jobs := job_files(top)):
        what = "no CI job names commit-guard, and only CI binds everyone"
        return "advice", what, "run `commit-guard ci` as a required check"
    if old := _with_pins_moved(Draft(top), jobs):
        what = f"CI: {', '.join(old)} is pinned to another commit than this copy of commit-guard"
        return "advice", what, "commit-guard init"
    return "ok", f"CI: {jobs[0]} names commit-guard (read, not run)", ""


def plan_job(draft: Draft) -> Plan:
    plan = Plan("CI")
    if jobs := job_files(draft.top):
        moved = _with_pins_moved(draft, jobs)
        draft.contents |= moved
        for path in moved:
            plan.add(f"move the pin in {path} to this copy of commit-guard, {__version__}")
        if not moved:
            plan.add(f"{jobs[0]} has a job already")
        return plan
    remote = Remote(draft.top)
    address = remote.address()
    site = address.site if address else ""
    if "github" not in site and "gitlab" not in site:
        plan.add("the remote is not GitHub's or GitLab's, so add a job that runs `commit-guard ci`")
        return plan
    if not (source := own_source()):
        plan.add("no web address of this copy is known, so add the job of docs/ci.md")
        return plan
    if "github" in site:
        branch = remote.default_branch()
        draft.contents[GITHUB_FILE] = render("github.yml", source, site, branch=branch)
        plan.add(f"write {GITHUB_FILE}. Make its check a required one")
        access = (
            "share its action in its Settings, Actions, General. No public repository can use it"
        )
    else:
        existing = _text(draft, GITLAB_FILE)
        job = render("gitlab.yml", source, site, is_alone=not existing)
        text = f"{existing.rstrip()}\n\n{job}" if existing else job
        draft.contents[GITLAB_FILE] = with_line_ends_of(existing, text)
        verb = "add a job to" if existing else "write"
        plan.add(f'{verb} {GITLAB_FILE}. Turn on "Pipelines must succeed"')
        access = "add this project in its Settings, CI/CD, Job token permissions"
    if source.site != site:
        access = "give the job a credential for it: see docs/ci.md"
    plan.add(f"if {source.site}/{source.path} is private, {access}")
    return plan


def _with_pins_moved(draft: Draft, jobs: list[str]) -> dict[str, str]:
    """The new content of each job that runs an older commit of our source."""
    if not (source := own_source()):
        return {}
    pin = re.compile(PIN.replace("SOURCE", re.escape(source.path)))
    contents = {}
    for path in jobs:
        if not pin.search(draft.text(path)):
            continue
        old = _text(draft, path)
        new = pin.sub(lambda found: _moved(found, source.commit), old)
        if new != old:
            for pattern, line in RENEWED_LINES.items():
                new = re.sub(pattern, line, new)
            contents[path] = new
    return contents


def _moved(pin: re.Match[str], commit: str) -> str:
    # A teammate who has not upgraded yet must not move the pin back.
    is_newer = _numbers(pin["version"] or "0") > _numbers(__version__)
    if is_newer or pin["commit"] == commit:
        return pin[0]
    can_comment = pin["version"] or not pin["rest"].strip("\"' ")
    version = f" # v{__version__}" if can_comment else ""
    return f"{pin['name']}{commit}{pin['rest']}{version}{pin['comment'] or ''}"


def render(template: str, source: Source, site: str, **values: object) -> str:
    environment = Environment(
        loader=PackageLoader(__package__),
        trim_blocks=True,
        keep_trailing_newline=True,
        undefined=StrictUndefined,
    )
    values |= {"checkout": CHECKOUT, "version": __version__, "is_same_site": source.site == site}
    return environment.get_template(template).render(source=source, **values)


def _text(draft: Draft, path: str) -> str:
    try:
        return (draft.read(path) or b"").decode()
    except UnicodeDecodeError:
        raise GuardError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None


def _numbers(version: str) -> list[int]:
    return [int(part) for part in re.findall(r"\d+", version)]
