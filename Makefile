PYTHON ?= python3
BIN := .venv/bin
LOCK := requirements/lock.txt
INSTALL := $(BIN)/python -m pip install --quiet --constraint $(LOCK)
CHECK_INSTALL := $(BIN)/python scripts/check_install.py --constraint $(LOCK)

.PHONY: demo test lint docs wheel from-source bench study build lock

demo: build
	$(BIN)/rocval demo

test: build .venv/test.installed
	cargo test --locked --quiet --package rocval-core
	$(BIN)/pytest --quiet

lint: build .venv/test.installed .venv/lint.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/python scripts/check_stubs.py
	cargo fmt --all --check
	PYO3_PYTHON=$(abspath $(BIN)/python) cargo clippy --locked --workspace --all-targets -- -D warnings

docs: build .venv/docs.installed
	$(BIN)/sphinx-build --quiet --fail-on-warning --fresh-env docs target/manual

# The same profile, interpreter and target folder as `build`, so that cargo reuses its work.
wheel: build
	rm -f dist/*.whl
	$(BIN)/maturin build --release --quiet --interpreter $(abspath $(BIN)/python) --out dist
	$(CHECK_INSTALL) dist/*-abi3-*.whl

# Each install compiles from nothing. The one from git is of the last commit.
from-source: .venv/build.installed
	rm -f dist/*.tar.gz
	$(BIN)/maturin sdist --out dist
	$(CHECK_INSTALL) dist/*.tar.gz
	$(CHECK_INSTALL) 'git+file://$(CURDIR)'

bench: build .venv/test.installed .venv/bench.installed
	$(BIN)/python -m compileall -q python
	RUST_MIN_STACK=268435456 $(BIN)/pytest benches --quiet --benchmark-quiet $(ONLY:%=-k '%')

study: build
	$(BIN)/python -m study $(ONLY)

build: .venv/build.installed
	PIP_CONSTRAINT=$(abspath $(LOCK)) VIRTUAL_ENV=$(abspath .venv) $(BIN)/maturin develop --release --quiet

lock: $(BIN)/python
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv pip compile pyproject.toml --quiet --universal --python-version 3.11 --no-header --no-annotate \
		--group build --group test --group lint --group docs --group bench --output-file $(LOCK)

$(BIN)/python:
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet 'pip>=25.1'

.venv/%.installed: pyproject.toml $(LOCK) | $(BIN)/python
	$(INSTALL) --group $*
	touch $@
