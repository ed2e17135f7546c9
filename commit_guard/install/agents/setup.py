"""Installing and uninstalling agents' hooks. Each function returns the lines to tell the user."""

import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from commit_guard.agents import all_agents
from commit_guard.agents.agent import LOCAL, PROJECT, USER, Agent
from commit_guard.checks.secrets import mask_secrets
from commit_guard.core import edits
from commit_guard.core.errors import GuardError, describe
from commit_guard.core.paths import work_tree_around
from commit_guard.core.policy import folder_around
from commit_guard.install.agents import cloud
from commit_guard.install.agents.attribution import Attribution, attribution_path
from commit_guard.install.agents.files import Edit, Receipt, mentions_us, read_text, settings_path
from commit_guard.install.agents.hook_line import cloud_command, require_importable
from commit_guard.install.agents.plan import Options, installed_lines, plan_install, plan_uninstall

PLAIN = Options()


class Job:
    """The edits to one agent's files, which are all worked out before the first is made."""

    def __init__(self, agent: Agent, scope: str, hooks: Edit) -> None:
        self.agent = agent
        self.scope = scope
        self.edits = {hooks.path: hooks}
        self.attribution: Attribution | None = None
        self.notes: list[str] = []

    def change_attribution(self, change: Callable[[Attribution], str | None]) -> None:
        if not (path := attribution_path(self.agent, self.scope)):
            return
        try:
            text = read_text(path)
            edit = self.edits.setdefault(path, Edit(path, text, text, is_first=True))
            self.attribution = Attribution(self.agent, self.scope, edit)
            note = change(self.attribution)
        except (GuardError, OSError) as error:  # in another file than that of the hooks
            note = f"Its own attribution: left as it is. {describe(error)}"
        if note:
            self.notes.append(note)

    def needed_edits(self) -> list[Edit]:
        return [edit for edit in self.edits.values() if edit.is_needed()]

    def preview(self) -> list[str]:
        edit = self.needed_edits()[0]
        return _told(f"{self.agent.title}: would change {edit.path}", edit.changes + self.notes)

    def carry_out(self, *, removes_all: bool = False) -> None:
        if removes_all:
            for edit in reversed(self.edits.values()):
                Receipt(self.agent, edit).uninstall()
        else:
            for edit in self.edits.values():
                Receipt(self.agent, edit).install()
        if self.attribution:
            self.attribution.save_record()


def agents_found(scope: str) -> list[Agent]:
    return [agent for agent in all_agents() if scope in agent.files and agent.is_found()]


def install_found(*, dry_run: bool) -> list[str]:
    """Guard each agent that is found. One that fails raises GuardError once the rest are done."""
    agents, lines, failures = agents_found(USER), [], []
    if agents:
        require_importable()
    for agent in agents:
        try:
            lines += install(agent, USER, PLAIN, dry_run=dry_run)
        except (GuardError, OSError) as error:
            failures.append(f"{agent.title}: {describe(error)}")
    if failures:
        raise GuardError("\n".join(failures))
    return lines


def install(agent: Agent, scope: str, options: Options, *, dry_run: bool) -> list[str]:
    hooks = plan_install(agent, scope, options)
    job = Job(agent, scope, hooks)
    job.change_attribution(lambda setting: setting.install(options.attribution))
    is_needed, notes = bool(job.needed_edits()), job.notes
    if not dry_run:
        job.carry_out()
    if not is_needed:
        return _told(f"{agent.title}: already installed in {hooks.path}", notes)
    if dry_run:
        return job.preview()
    if scope == LOCAL and _keep_out_of_git(hooks.path):
        notes.append("The file holds your own paths, so this clone now ignores it.")
    if scope == PROJECT:
        notes.append("Commit the file. Everyone who uses it needs commit-guard on their PATH.")
        if not shutil.which("commit-guard"):
            notes.append("It is not on yours: until it is, the agent cannot commit here.")
        if agent.runs_in_cloud:
            notes.append(_about_cloud(agent, hooks))
    notes.append(agent.next_step.format(title=agent.title))
    return _told(f"{agent.title}: installed in {hooks.path}", notes)


def uninstall(agent: Agent, scope: str, options: Options, *, dry_run: bool) -> list[str]:
    """Remove our hooks, or with options only what they name."""
    hooks = plan_uninstall(agent, scope, options)
    job, is_whole = Job(agent, scope, hooks), options == PLAIN
    if is_whole:
        job.change_attribution(Attribution.uninstall)
        job.notes += _left_elsewhere(agent, scope)
    is_needed = bool(job.needed_edits())
    if not dry_run and (is_whole or is_needed):
        job.carry_out(removes_all=is_whole)
    if not is_needed:
        return _told(f"{agent.title}: nothing to remove from {hooks.path}", job.notes)
    if dry_run:
        return job.preview()
    if is_whole:
        removed = "removed from" if hooks.path.exists() else "removed"
        return _told(f"{agent.title}: {removed} {hooks.path}", job.notes)
    named = ["--guards"] if options.guards else []
    named += [f"--with {extra}" for extra in options.extras]
    heading = f"{agent.title}: turned off {' '.join(named)} in {hooks.path}"
    return _told(heading, ["The hook stays, and still checks commits."])


def are_guards_installed() -> bool:
    """Whether any agent runs the opt-in guards here."""
    for agent in all_agents():
        paths = [settings_path(agent, scope) for scope in agent.files]
        for path in filter(mentions_us, [*paths, *map(Path, agent.managed_paths())]):
            with suppress(GuardError):  # `doctor` reports a broken file
                if any(line.guards for line in installed_lines(agent, path)):
                    return True
    return False


def _keep_out_of_git(path: Path) -> bool:
    """Have this clone ignore a personal file. Says whether that was needed."""
    if not work_tree_around(".") or not shutil.which("git"):
        return False
    import git  # fails where there is no git

    top = Path(folder_around(".").top)
    commands, name = git.Git(top), path.relative_to(top).as_posix()
    # Status 1 means "not ignored". Any other failure is a repository that we should leave alone.
    status, _, _ = commands.check_ignore(
        "--no-index", name, with_extended_output=True, with_exceptions=False
    )
    if status != 1:
        return False
    exclude = top / commands.rev_parse("--git-path", "info/exclude")
    before = exclude.read_bytes() if exclude.exists() else b""
    edits.write(exclude, before + f"\n/{name}\n".encode())
    return True


def _about_cloud(agent: Agent, hooks: Edit) -> str:
    if cloud.SCRIPT_NAME in hooks.after:
        return (
            "Cloud sessions and GitHub Actions install it as they start. In a cloud environment,"
            " set GIT_AUTHOR_NAME and GIT_AUTHOR_EMAIL to your own."
        )
    return f"Cloud sessions and GitHub Actions cannot commit until you run: {cloud_command(agent)}"


def _left_elsewhere(agent: Agent, done: str) -> list[str]:
    notes = []
    for scope in (scope for scope in agent.files if scope != done):
        path, option = settings_path(agent, scope), "" if scope == USER else f" --{scope}"
        with suppress(GuardError, OSError):  # we were not asked about this file
            if installed_lines(agent, path):
                notes.append(f"Still in {path}: commit-guard uninstall {agent.name}{option}")
    return notes


def _told(heading: str, details: list[str]) -> list[str]:
    return [heading, *(f"    {mask_secrets(detail)}" for detail in details)]
