PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint

demo: .venv/installed
	$(BIN)/trinos demo

test: .venv/installed
	$(BIN)/pytest

# mypy and import-linter read folders, so they get the package laid out as it installs.
lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	tree=$$(mktemp -d) && trap 'rm -rf "$$tree"' EXIT && \
	cp -R src/trinos pyproject.toml "$$tree" && cp -R expectations flows sql tasks "$$tree/trinos" && \
	cd "$$tree" && "$(CURDIR)/$(BIN)/mypy" --cache-dir "$(CURDIR)/.mypy_cache" trinos && "$(CURDIR)/$(BIN)/lint-imports"

.venv/installed: pyproject.toml constraints.txt
	test -d .venv || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[dev]"
	touch $@
