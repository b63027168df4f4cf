PYTHON ?= python3
BIN := .venv/bin
PIP ?= $(BIN)/python -m pip
INSTALL := $(PIP) install --quiet --constraint constraints.txt --editable

.PHONY: demo test lint docs bench

demo: .venv/installed
	$(BIN)/trinos demo

# In the folders' order: by default the files with the fewest tests, which are the slowest, would come last.
test: .venv/developer
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder

# mypy and import-linter read folders, so they get the package laid out as it installs.
# The passes for other systems look only for calls that their standard library lacks.
lint: .venv/developer
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	tree=$$(mktemp -d) && trap 'rm -rf "$$tree"' EXIT && \
	cp -R src/trinos pyproject.toml "$$tree" && cp -R expectations flows sql tasks "$$tree/trinos" && \
	cd "$$tree" && "$(CURDIR)/$(BIN)/mypy" --cache-dir "$(CURDIR)/.mypy_cache" trinos && "$(CURDIR)/$(BIN)/lint-imports" && \
	! for system in darwin win32; do "$(CURDIR)/$(BIN)/mypy" --cache-dir "$(CURDIR)/.mypy_cache/$$system" \
	    --platform $$system --no-site-packages trinos; done | grep "Module .*has no attribute"

docs: .venv/developer
	TRINOS_REWRITE_DOCS=1 $(BIN)/pytest tests/manual

# DATA names the folder of real posts. docs/performance.md says what it holds, and how to run some of the parts.
PARTS ?= sampler coherence cleaning reading polarity:speed identity streaming methods:time:quality sample_size startup job
bench: .venv/developer
	$(INSTALL) ".[bench]"
	unset PYTHONDONTWRITEBYTECODE; for part in $(PARTS); do echo "== $$part"; set -- $$(echo $$part | tr : " "); \
	    script=$$1; shift; $(BIN)/python -u benchmarks/$$script.py "$(DATA)" "$$@" || exit; done

.venv/installed: pyproject.toml constraints.txt
	test -d .venv || $(PYTHON) -m venv .venv
	$(INSTALL) .
	touch $@

.venv/developer: .venv/installed
	$(INSTALL) ".[dev]"
	touch $@
