PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: demo test lint

$(INSTALLED): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	touch $@

# The support prompt is over its budget on purpose, so `check` must exit with 1.
demo: $(INSTALLED)
	$(BIN)/promptsize check examples; test $$? -eq 1
	$(BIN)/promptsize explain examples/prompts/support.md

test: $(INSTALLED)
	$(BIN)/pytest --numprocesses=auto

lint: $(INSTALLED)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
