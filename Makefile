PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c requirements.lock

.PHONY: run test lint openapi lock bench chaos

run: $(VENV)/.has-asknext
	@exec $(BIN)/asknext serve --example $(ARGS)

test: $(VENV)/.has-dev
	$(BIN)/python -m pytest -q $(ARGS)

lint: $(VENV)/.has-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

openapi: $(VENV)/.has-asknext
	$(BIN)/python -m asknext.api.spec > openapi.yaml.new
	mv openapi.yaml.new openapi.yaml

lock: $(VENV)/.has-dev
	$(BIN)/uv pip compile pyproject.toml --quiet --universal --python-version 3.11 --all-extras \
		--no-annotate --custom-compile-command "make lock" -o requirements.lock $(ARGS)

bench: $(VENV)/.has-bench
	$(BIN)/python -m benchmarks $(ARGS)

chaos: $(VENV)/.has-dev
	$(BIN)/python -m chaos sqlite $(ARGS)
	$(BIN)/python -m chaos postgresql $(ARGS)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and \
	"asknext needs Python 3.11 or newer. Name one, as in: make run PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.has-asknext: pyproject.toml requirements.lock | $(BIN)/python
	@echo "Installing asknext into $(VENV)"
	@$(INSTALL) -e .
	@$(INSTALL) 'gunicorn[fast]' 2>/dev/null || echo "Going on without gunicorn's optional C parser."
	@touch $@

$(VENV)/.has-%: $(VENV)/.has-asknext
	@echo "Installing the $* tools into $(VENV)"
	@$(INSTALL) -e '.[$*]'
	@touch $@
