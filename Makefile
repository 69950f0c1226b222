PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin
export BAKEOFF_TEST_DATA ?= $(abspath ../shared/data)

.PHONY: demo test lint bench lock

demo: .venv/base
	BAKEOFF_DATA_DIR=$${BAKEOFF_DATA_DIR:-.demo} $(BIN)/bakeoff serve --demo --port $(PORT)

test: .venv/dev
	$(BIN)/pytest $(ARGS)

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/dev
	$(BIN)/python -m benchmarks $(ARGS)

# Needs uv.
LOCK := uv pip compile pyproject.toml --quiet --universal --python-version 3.11 --no-header --no-annotate
lock:
	$(LOCK) --extra s3 --extra dev --output-file requirements/dev.txt
	$(LOCK) --constraint requirements/dev.txt --output-file requirements/base.txt

.venv/base .venv/dev: .venv/%: requirements/%.txt pyproject.toml
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --requirement $<
	$(BIN)/pip install --quiet --no-deps --editable .
	touch $@
