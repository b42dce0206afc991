# Each target sets up .venv by itself.
PYTHON ?= $(shell command -v python3.11 || command -v python3)
BIN := .venv/bin
LOWEST := .venv/lowest
# Many tests wait, so three at once keep two cores busy.
PYTEST_FLAGS := -q -n 3 --dist loadgroup
JUDGE := $(BIN)/python judge.py
XIANGQI := solutions/uva1589
GAME := solutions/poj1970

.PHONY: demo test test-lowest lint verify bench quality quality-quick

# The judge exits with 1 when a submission fails, which is the point here. FLAGS=--no-sandbox is for macOS.
demo: .venv/has-core
	$(JUDGE) run uva1589 $(XIANGQI)/accepted/look_outward.py $(FLAGS)
	$(JUDGE) run poj1970 $(GAME)/wrong_answer/scan_stops_one_column_short.py $(FLAGS) || test $$? = 1
	$(JUDGE) stress uva1589 $(XIANGQI)/wrong_answer/leg_beside_the_target.py --seed 1 $(FLAGS) || test $$? = 1

# Tests start thousands of interpreters, which would each compile the package where no byte code may be written.
test: .venv/has-test
	$(BIN)/python -m compileall -q ojharness
	$(BIN)/pytest $(PYTEST_FLAGS)

# The same tests, with each dependency at the lowest version that pyproject.toml admits.
test-lowest: .venv/has-lowest
	$(BIN)/uv venv -q --clear --python $(BIN)/python $(LOWEST)
	$(BIN)/uv pip install -q --python $(LOWEST) --resolution lowest-direct -e '.[test]'
	$(LOWEST)/bin/python -m compileall -q ojharness
	$(LOWEST)/bin/pytest $(PYTEST_FLAGS)

lint: .venv/has-test .venv/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

verify: .venv/has-core
	$(JUDGE) verify --mutants

bench: .venv/has-bench
	$(BIN)/python -m benchmarks

# For example FLAGS='--against before.json'. docs/quality.md has the others.
quality: .venv/has-core
	$(BIN)/python -m benchmarks.quality $(FLAGS)

quality-quick: .venv/has-core
	$(BIN)/python -m benchmarks.quality --quick $(FLAGS)

.venv/has-core: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -e .
	@touch $@

.PRECIOUS: .venv/has-%
.venv/has-%: .venv/has-core
	$(BIN)/pip install -q -e '.[$*]'
	@touch $@
