PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-deployment lint

demo: .venv/installed
	$(BIN)/berrypick demo $(ARGS)

test: .venv/installed-test
	$(BIN)/pytest --numprocesses=2 --dist=worksteal $(ARGS)

test-deployment: .venv/installed-test,postgres
	$(BIN)/pytest -m deployment $(ARGS)

lint: .venv/installed-test,postgres,lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable .
	touch $@

.venv/installed-%: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[$*]"
	touch $@
