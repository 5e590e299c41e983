# Each target does its own set-up. The campus needs PyBullet, which compiles where it has no wheel.
PYTHON ?= python3
BIN := .venv/bin
FOLDERS := config dn_core effectors runtime sensors sim
OLDEST := build/oldest
OLDEST_TESTS := dn_core/test_index $(addprefix sensors/test_,camera files tub) \
	$(addprefix runtime/test_,donkeycar first_release python replay report things)

ifeq ($(shell uname),Darwin)
# Apple's clang 17 defines a macro that breaks the zlib inside PyBullet. Older ones lack the flag.
MAC_FLAG := -fno-define-target-os-macros
INSTALL := CFLAGS="$(CFLAGS) $(shell cc $(MAC_FLAG) -E - </dev/null >/dev/null 2>&1 && echo $(MAC_FLAG))" \
	$(BIN)/pip install --quiet --prefer-binary
else
INSTALL := $(BIN)/pip install --quiet --constraint constraints.txt
endif
NOTICE := @echo "Setting up .venv. Where PyBullet has no wheel it is compiled, which takes some minutes."

.PHONY: demo test lint oldest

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

# Some tests again, beside Donkeycar and with the oldest libraries that we allow. It needs Python 3.11.
oldest: $(OLDEST)/.installed
	PYTHONPATH=$(abspath $(OLDEST)/path) NUMBA_CACHE_DIR=$(abspath $(OLDEST)/kernels) \
		$(OLDEST)/bin/pytest -p no:cacheprovider $(OLDEST_TESTS:%=tests/%.py)

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.product: pyproject.toml constraints.txt | $(BIN)/pip
	$(NOTICE)
	$(INSTALL) --editable '.[sim]'
	touch $@

.venv/.tools: pyproject.toml constraints.txt | $(BIN)/pip
	$(NOTICE)
	$(INSTALL) --editable '.[sim,paper,racing,bench,dev]'
	touch $@ .venv/.product

$(OLDEST)/.installed: tests/oldest.txt
	$(PYTHON) -m venv --clear $(OLDEST)
	$(OLDEST)/bin/pip install --quiet --no-compile --no-deps --requirement $<
	mkdir $(OLDEST)/path && ln -s ../../.. $(OLDEST)/path/toddle
	touch $@
