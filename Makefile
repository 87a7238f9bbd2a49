PYTHON ?= python3
BIN := .venv/bin
LOCK := requirements/lock.txt
INSTALL := $(BIN)/python -m pip install --quiet --constraint $(LOCK)

.PHONY: demo test lint bench study build lock

demo: build
	$(BIN)/rocval demo

test: build .venv/test.installed
	cargo test --locked --quiet --package rocval-core
	$(BIN)/pytest --quiet

lint: build .venv/test.installed .venv/lint.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	cargo fmt --all --check
	PYO3_PYTHON=$(abspath $(BIN)/python) cargo clippy --locked --workspace --all-targets -- -D warnings

bench: build .venv/test.installed .venv/bench.installed
	$(BIN)/python -m compileall -q python
	RUST_MIN_STACK=268435456 $(BIN)/pytest benches --quiet --benchmark-quiet $(ONLY:%=-k '%')

study: build
	$(BIN)/python -m study.coverage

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
