PYTHON ?= python3
BIN := .venv/bin
# The tests and the benchmarks start the program many times, as it would be once installed.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test check bench screenshot snapshots

run: .venv/installed
	@$(BIN)/tui-perceptron $(ARGS)

test: .venv/installed-dev
	$(BIN)/pytest --numprocesses auto --maxprocesses 8 --dist worksteal --quiet $(ARGS)

check: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed-dev
	$(BIN)/python -m benchmarks.defaults
	$(BIN)/python -m benchmarks.training
	$(BIN)/python -m benchmarks.improve
	$(BIN)/python -m benchmarks.labs
	$(BIN)/python -m benchmarks.tables
	$(BIN)/python -m benchmarks.terminal

screenshot: .venv/installed-dev
	$(BIN)/python -m docs.screenshot

snapshots: .venv/installed-dev
	UPDATE_SNAPSHOTS=1 $(BIN)/pytest --quiet tests/tui/test_snapshots.py tests/report/test_wording.py

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@touch $@ .venv/installed
