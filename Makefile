PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: run test lint bench studies

run: $(VENV)/installed
	$(BIN)/sim run jim

test: $(VENV)/installed
	$(BIN)/pytest -q -n auto --dist worksteal

lint: $(VENV)/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict

bench: $(VENV)/installed
	$(BIN)/pip install -q -r benchmarks/requirements.txt
	$(BIN)/python -m benchmarks

studies: $(VENV)/installed
	$(BIN)/python scripts/studies.py

# pip would compile every module on one core, with the libraries' own tests. Like pip, go on past any that fails.
$(VENV)/installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install -q --upgrade pip
	$(BIN)/pip install -q --no-compile -e '.[dev]'
	$(BIN)/python -m compileall -qq -j 0 -x '/tests/' $(VENV)/lib sim strategies || true
	touch $@
