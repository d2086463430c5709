# Every target sets up what it needs in .venv.
PYTHON ?= python3
BIN := .venv/bin
SOURCES := setup.py $(wildcard csrc/*.h) $(shell find sigmine -name '*.pyx' -o -name '*.pxd')

.PHONY: demo test lint bench clean

demo: .venv/built
	$(BIN)/sigmine mine sample_data/baskets.csv --top 10

test: .venv/with-test
	$(BIN)/python -m pytest

lint: .venv/with-lint .venv/with-test
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	PATH="$(BIN):$$PATH" cython-lint sigmine
	$(BIN)/mypy

# For example: make bench ARGS="peers --data my/files"
bench: .venv/with-bench
	$(BIN)/python -m benchmarks.speed $(ARGS)

clean:
	rm -rf .venv build dist *.egg-info
	find sigmine -name '*.so' -delete

$(BIN)/python:
	$(PYTHON) -m venv .venv

# Building inside the environment keeps `build/`, so that only changed extensions compile again.
.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --upgrade "pip>=25.1"
	$(BIN)/pip install --quiet --group build
	$(BIN)/pip install --quiet --no-build-isolation --editable .
	touch $@

.venv/built: .venv/installed $(SOURCES)
	$(BIN)/python setup.py --quiet build_ext --inplace
	touch $@

.venv/with-%: .venv/installed | .venv/built
	$(BIN)/pip install --quiet --group $*
	touch $@
