PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin

.PHONY: demo serve test test-servers lint bench

demo: .venv/installed
	$(BIN)/headword demo --port $(PORT)

serve: .venv/installed
	$(BIN)/headword serve --port $(PORT)

test: .venv/installed-dev
	$(BIN)/pytest $(ARGS)

# The same suite on a throwaway PostgreSQL and Redis.
test-servers: .venv/installed-dev
	$(BIN)/python -m tests.support.servers $(BIN)/pytest -m "not one_set_up" $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed-dev
	$(BIN)/python -m benchmarks.product $(ARGS)

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing Headword into .venv. The first time takes a few minutes."
	$(BIN)/pip install --quiet --constraint constraints.txt --editable .
	@touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	@touch $@ .venv/installed
