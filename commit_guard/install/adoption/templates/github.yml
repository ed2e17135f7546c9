name: commit-guard

on:
  pull_request:
    types: [opened, edited, synchronize, reopened] # edited: the title or the description
  merge_group:
  push:
    branches: [{{ branch | tojson }}]
    tags: ["**"]

permissions:
  contents: read

jobs:
  commit-guard:
    runs-on: ubuntu-latest
    steps:
      - uses: {{ checkout }}
        with:
          persist-credentials: true # the check fetches the branch's earlier commits
{% if is_same_site %}
      - uses: {{ source.path }}@{{ source.commit }} # v{{ version }}
{% else %}
      # Python's -I keeps the checkout off the import path.
      - run: |
          python3 -I -m venv "$RUNNER_TEMP/guard"
          "$RUNNER_TEMP/guard/bin/python" -I -m pip install --quiet {{ source.requirement }} # v{{ version }}
          "$RUNNER_TEMP/guard/bin/python" -I -m commit_guard ci
{% endif %}
