PYTHON ?= python3
BIN := .venv/bin

# The tests start the command many times, and it would compile itself anew each time.
unexport PYTHONDONTWRITEBYTECODE
# Each Z3 context fills 16 MB, and page faults would take a tenth of the time.
export GLIBC_TUNABLES ?= glibc.malloc.hugetlb=1:glibc.malloc.mmap_threshold=33000000:glibc.malloc.trim_threshold=268435456

.PHONY: verify test clean

verify: .venv/installed
	$(BIN)/verify all

test: .venv/installed-for-tests
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest -q -n auto --dist worksteal
	$(BIN)/verify conform
	@# This proves the catalogue, and fails wherever `verify all` would.
	$(BIN)/verify docs --check

clean:
	rm -rf .venv

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -q -e .
	touch $@

.venv/installed-for-tests: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -q -e ".[cross-check,mlir,test]"
	touch $@ .venv/installed
