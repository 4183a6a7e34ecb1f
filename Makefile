PYTHON ?= python3
ARGS ?= experiment=rectangle_2d
BIN := .venv/bin

.PHONY: run test lint benchmark gallery

run: .venv/run
	$(BIN)/python -m sim $(ARGS)

test: .venv/dev
	$(BIN)/python -m pytest -n auto

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

benchmark: .venv/dev
	$(BIN)/python -m experiments.benchmark

gallery: .venv/run
	$(BIN)/python -m experiments.gallery

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/run: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@ .venv/run
