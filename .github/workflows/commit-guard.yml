name: commit-guard

on:
  pull_request:
    types: [opened, edited, synchronize, reopened]
  merge_group:
  push:
    branches: [main]
    tags: ["**"]

permissions:
  contents: read

jobs:
  commit-guard:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@fbc6f3992d24b796d5a048ff273f7fcc4a7b6c09 # v5.1.0
        with:
          persist-credentials: true # the check fetches the branch's earlier commits
      # The branch's own copy, so that a change to the action is tried before it is merged.
      - uses: ./
