PYTHON ?= python3
BIN := .venv/bin

# The tests start the command many times, and it would compile itself anew each time.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: verify test proofs-are-current tables bench upstream hunts clean

verify: .venv/installed
	$(BIN)/verify all

test: .venv/installed-for-tests
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
ifdef CI
	$(BIN)/pytest -q -n auto --dist worksteal
	$(BIN)/verify conform
	$(MAKE) proofs-are-current
else
	$(BIN)/pytest -q -n auto --dist worksteal -m "not slow"
endif

# This proves the catalogue, and fails wherever `verify all` would.
proofs-are-current: .venv/installed
	$(BIN)/verify docs --check

# The tables of the manual that are made from the code.
tables: .venv/installed
	$(BIN)/python -m verify.cli.manual docs

bench: .venv/installed
	$(BIN)/python -m bench $(BENCH)

upstream: .venv/installed
	$(BIN)/python -m bench.upstream $(if $(LLVM),"$(LLVM)") $(if $(IREE),--iree "$(IREE)") \
		$(if $(CIRCT),--circt "$(CIRCT)") $(if $(STABLEHLO),--stablehlo "$(STABLEHLO)") $(BENCH)

hunts: .venv/installed
	$(BIN)/python -m bench.hunts build/hunts $(if $(LLVM),--llvm "$(LLVM)") $(BENCH)

clean:
	rm -rf .venv

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -q -e .
	touch $@

.venv/installed-for-tests: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -q --no-compile -e ".[cross-check,mlir,test]"
	touch $@ .venv/installed
