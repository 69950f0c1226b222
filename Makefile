PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin
export BAKEOFF_TEST_DATA ?= $(abspath ../shared/data)
# The tests start hundreds of processes, each of which would compile the source again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-servers lint bench messages lock

# Even in a pipe, no log of the demo's runs may bury its address and sign-ins.
demo: .venv/base
	@BAKEOFF_DATA_DIR=$${BAKEOFF_DATA_DIR:-.demo} BAKEOFF_LOG_LEVEL=$${BAKEOFF_LOG_LEVEL:-warning} \
		$(BIN)/bakeoff serve --demo --port $(PORT)

# These start real servers, and some watch the clock, so they run one at a time.
SERVER_TESTS := tests/stack tests/browser tests/releases

test: .venv/dev
	$(BIN)/pytest --numprocesses auto --dist worksteal $(addprefix --ignore=,$(SERVER_TESTS)) \
		$(if $(THOROUGH),,-m "not thorough") $(ARGS)

test-servers: .venv/dev
	$(BIN)/pytest $(SERVER_TESTS) $(ARGS)

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/dev
	$(BIN)/python -m benchmarks $(ARGS)

# Needs gettext. Sorted and undated, the catalog changes only when a string does. Placeholders are
# checked by the tests, since msgfmt takes "95% interval" for one.
CATALOG := bakeoff/locale/zh_Hans/LC_MESSAGES/django
messages: .venv/dev
	$(BIN)/python manage.py makemessages --settings tests.settings --locale zh_Hans \
		--extension py,html,txt,tex --no-location --no-obsolete \
		--ignore tests --ignore examples --ignore benchmarks --ignore docs --ignore dist
	grep -v POT-Creation-Date $(CATALOG).po | msgcat --sort-output --no-wrap --output $(CATALOG).po -
	msgfmt --statistics --output-file $(CATALOG).mo $(CATALOG).po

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
