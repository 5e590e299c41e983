# Each target does its own set-up, in .venv. The campus needs PyBullet, which compiles where
# it has no wheel.
PYTHON ?= python3
BIN := .venv/bin
FOLDERS := config dn_core effectors runtime sensors sim

.PHONY: demo test lint

demo: .venv/.product
	$(BIN)/toddle demo

test: .venv/.tools
	$(BIN)/pytest --numprocesses 2 --dist worksteal

# mypy finds a package by its name on disk, so the root is linked in as `toddle`.
lint: .venv/.tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	mkdir -p build/types && ln -sfn ../.. build/types/toddle
	cd build/types && ../../$(BIN)/mypy --config-file ../../pyproject.toml -m toddle -m toddle.__main__ $(FOLDERS:%=-p toddle.%)
	$(BIN)/lint-imports

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.product: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[sim]'
	touch $@

.venv/.tools: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[sim,paper,racing,bench,dev]'
	touch $@ .venv/.product
