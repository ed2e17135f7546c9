- id: commit-guard
  name: commit-guard (secrets and AI authors)
  description: Refuses secrets in a commit, a merge, a push, a range of commits or whole files.
  entry: commit-guard pre-commit --
  language: python
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  # A secret that a range adds and then removes leaves no file name to run on.
  always_run: true
  require_serial: true
  minimum_pre_commit_version: "3.2.0"

- id: commit-guard-message
  name: commit-guard (commit message)
  description: Refuses AI co-authors, AI footers and secrets in a commit message.
  entry: commit-guard pre-commit --message
  language: python
  stages: [commit-msg]
  always_run: true
  minimum_pre_commit_version: "3.2.0"
