PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test

demo: .venv/installed
	$(BIN)/tagyose demo

test: .venv/installed-dev .venv/src/tagyose
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/pyright --pythonpath $(BIN)/python
	$(BIN)/pytest -n auto

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@ .venv/installed

# pyright cannot follow the import hook of an editable install, so it finds `tagyose.*` by this link.
.venv/src/tagyose: | $(BIN)/python
	mkdir -p $(@D)
	ln -s ../.. $@

$(BIN)/python:
	$(PYTHON) -m venv .venv
