"""Whose policy counts. Whoever is being checked must not be the one who supplies it."""

import os

from commit_guard.api.known_values import learn
from commit_guard.core.policy import Policy, folder_around, load_policy
from commit_guard.git.repository import Repository, Revision
from commit_guard.git.run import Git

Path = str | os.PathLike[str]


def on_disk(folder: Path, config: Path | None = None) -> Policy:
    """The policy of the files on disk, without known values: for what is stored or shared."""
    return load_policy(folder_around(os.fspath(folder)), os.fspath(config) if config else None)


def with_known_values(policy: Policy, top: str | None) -> Policy:
    """The same policy, which now knows the user's own secrets. Never for a stranger's work."""
    policy.known_values = learn(policy, top)
    if policy.machine:
        policy.machine.known_values = learn(policy.machine, top)
    return policy


def for_person(folder: Path, config: Path | None = None) -> Policy:
    """A person's own work, under the files on their disk."""
    return with_known_values(on_disk(folder, config), folder_around(os.fspath(folder)).top)


def for_agent(repository: Repository | None) -> Policy:
    """An agent's work, under what is committed already, because the agent can write any file."""
    if repository is None or repository.head is None:
        policy = load_policy(None)
    else:
        policy = in_commit(repository.git, repository.head, "HEAD")
    return with_known_values(policy, repository.top if repository else None)


def for_proposal(git: Git, base: str | None, config: str | None = None) -> Policy:
    """A pull request or a push to a server, under the policy of its base, if it has one."""
    return in_commit(git, base, "the base", config) if base else load_policy(None, config)


def in_commit(git: Git, commit: str, name: str | None = None, config: str | None = None) -> Policy:
    """`name` is what errors call the commit."""
    return load_policy(Revision(git, commit, name), config)
