# Each target first installs what it needs and the machine lacks: see scripts/setup.

SHELL := bash
.SHELLFLAGS := -o pipefail -c

BIN := .venv/bin
PIP := $(BIN)/python -m pip --disable-pip-version-check
CORES := $(shell nproc)

# The package (build/wheel) and the C++ tests (build/release) compile with one compiler and one
# preset, so ccache compiles each source once for both.
ifeq ($(origin CXX),default)
  export CXX := c++
endif
export CMAKE_BUILD_PARALLEL_LEVEL ?= $(CORES)
export CTEST_PARALLEL_LEVEL ?= $(CORES)

define test-preset
cmake --preset $(1) --log-level=WARNING
cmake --build --preset $(1)
ctest --preset $(1) --no-tests=error
endef

.DEFAULT_GOAL := help
.NOTPARALLEL:
.PHONY: help build demo test test-sanitize lint format bench clean

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-14s %s\n", $$1, $$2 }' Makefile

# pip shows a build's progress only when verbose; all that it says is kept for a failure.
build: ## Build the command and the Python package, and install them into .venv
	@scripts/setup build
	@mkdir -p build
	@echo "Building ingate. The first time takes a few minutes."
	@$(PIP) install --verbose --no-build-isolation --check-build-dependencies --no-deps . \
	  --config-settings build-dir=build/wheel \
	  --config-settings cmake.args=--preset=release \
	  --config-settings cmake.define.INGATE_TESTS=OFF \
	  --config-settings install.strip=false 2>&1 \
	  | tee build/wheel.log | { grep --line-buffered -E '^ *\[[0-9]+/[0-9]+\] [BL]' || true; } \
	  || { cat build/wheel.log; exit 1; }

demo: build ## Load a partner's order file, faults and all, into demo/lake
	@rm -rf demo && mkdir demo
	$(BIN)/python examples/partner_orders.py demo/orders.csv
	$(BIN)/ingate load demo/orders.csv --contract examples/partner_orders.yaml --to demo/lake/orders

test: setup-test build ## Run the C++ and Python tests
	$(call test-preset,release)
	$(BIN)/python -m pytest tests/python

test-sanitize: setup-test ## Run the C++ tests under the address, undefined-behaviour and thread sanitizers
	$(call test-preset,asan)
	$(call test-preset,tsan)

lint: setup-lint ## Check layout, C++ and Python, and that includes point down
	cmake --preset release --log-level=WARNING
	scripts/lint

format: setup-lint ## Rewrite the layout of every source file
	scripts/lint --format

bench: setup-bench build ## Time ingate beside its peers; ARGS=--help lists the choices
	$(PIP) install --quiet --upgrade --requirement requirements/bench.txt
	$(BIN)/python -m bench $(ARGS)

clean: ## Remove what was built or generated, but keep .venv and the caches in your home
	rm -rf build demo dist .mypy_cache .pytest_cache .ruff_cache

setup-%:
	@scripts/setup build $*
