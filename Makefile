# Every target sets up what it needs in .venv.
PYTHON ?= python3
BIN := .venv/bin
SOURCES := setup.py $(wildcard csrc/*.h) $(shell find sigmine -name '*.pyx' -o -name '*.pxd')

.PHONY: demo test test-lowest test-sanitized lint bench wheels check-platforms clean

demo: .venv/built
	$(BIN)/sigmine findings sample_data/trips.csv

test: .venv/with-test
	$(BIN)/python -m pytest

# The tests again, with fewer random cases.
test-lowest test-sanitized: .venv/with-test
	SIGMINE_TEST_SEEDS=$${SIGMINE_TEST_SEEDS:-60} tools/$@ $(ARGS)

lint: .venv/with-lint .venv/with-test
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	PATH="$(BIN):$$PATH" cython-lint sigmine
	$(BIN)/mypy

# For example: make bench ARGS="peers --data my/files"
bench: .venv/with-bench
	$(BIN)/pip install --quiet --no-deps --group bench-no-deps
	$(BIN)/python -m benchmarks.speed $(ARGS)

# Both take PLATFORMS, some of: linux-64 linux-aarch64 win-64
wheels: build/tools/installed
	tools/wheels $(PLATFORMS)

check-platforms: wheels
	tools/check-platforms $(PLATFORMS)

clean:
	rm -rf .venv build dist *.egg-info
	find sigmine -name '*.so' -delete

$(BIN)/python:
	$(PYTHON) -m venv .venv

# Building inside the environment keeps `build/`, so that only changed extensions compile again.
.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --upgrade "pip>=25.3"
	$(BIN)/pip install --quiet --group build
	$(BIN)/pip install --quiet --no-build-isolation --editable .
	touch $@

# The install has compiled the sources as they were then.
.venv/built: .venv/installed $(SOURCES)
	@test -z "$$(find $(SOURCES) -newer $<)" || $(BIN)/python setup.py --quiet build_ext --inplace
	touch $@

.venv/with-%: .venv/installed | .venv/built
	$(BIN)/pip install --quiet --group $*
	touch $@

# An environment of its own, since cross-compiling needs no build for this machine.
build/tools/installed: pyproject.toml
	$(PYTHON) -m venv build/tools
	build/tools/bin/python -m pip install --quiet --upgrade "pip>=25.3"
	build/tools/bin/pip install --quiet --group wheels
	touch $@
