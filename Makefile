# Each target sets up what it needs, in .venv. None touches your settings.
PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
INSTALL := $(BIN)/python -m pip install --quiet --editable

.PHONY: judge demo test test-slow lint

# make demo [REPO=path]. The path reaches the script as a variable, so that it stays text.
demo: export DEMO_REPOSITORY := $(value REPO)
demo: .venv/installed
	@$(BIN)/python scripts/demo.py

test: .venv/installed-dev
	$(BIN)/python -m pytest -q -n auto -m 'not slow and not registry' $(ARGS)

test-slow: .venv/installed-dev
	$(BIN)/python -m pytest -q -n auto -m 'slow or registry' $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/commit-guard scan .

# make judge CLONES=folder [LABELLED=lines.jsonl] rebuilds judge.bin. See docs/secrets.md.
judge: .venv/installed-dev
	$(BIN)/python -m pip install --quiet --requirement scripts/judge/requirements.txt
	$(BIN)/python scripts/judge/build.py "$(or $(CLONES),$(error give CLONES=folder))" $(if $(LABELLED),"$(LABELLED)")

.venv/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("commit-guard needs Python 3.11 or later: make PYTHON=/path/to/python")'
	$(PYTHON) -m venv .venv
	@# An older pip writes a launcher that imports `re`, which costs half a Python start.
	$(BIN)/python -m pip install --quiet --upgrade pip

.venv/installed: .venv/pyvenv.cfg pyproject.toml
	$(INSTALL) .
	@touch $@

.venv/installed-dev: .venv/pyvenv.cfg pyproject.toml
	$(INSTALL) ".[dev]"
	@touch $@ .venv/installed
