PYTHON ?= python3
BIN = .venv/bin
# Not `deep`: PyTorch is gigabytes, and without it only the test that trains Coding-Net skips.
EXTRAS = cluster,dev,homology,structure,web

.PHONY: demo test lint

demo: .venv/core
	$(BIN)/lncsieve demo -o demo

test: .venv/everything
	$(BIN)/pytest

lint: .venv/everything
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/core: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/everything: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable '.[$(EXTRAS)]'
	touch $@
