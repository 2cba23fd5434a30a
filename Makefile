PYTHON ?= python3
BIN := .venv/bin
TORCH := $(shell grep '^torch==' requirements.txt)

TOOLS := tests/tools/node_modules

.PHONY: run test claims lint bench browser system-packages kernels

run: .venv/installed
	$(BIN)/mbrl-explorer $(FLAGS)

# Kernels check no bounds for users, so the tests have them checked.
test: export NUMBA_BOUNDSCHECK = 1
test: export PIP_FLAGS = --no-compile  # a third of the install, for thousands of modules that are never imported
test: export PYTHONDONTWRITEBYTECODE =
test:
	$(MAKE) -j3 system-packages lint kernels
	PYTHON=$(BIN)/python node --test tests/player/*.test.mjs
	$(MAKE) browser
	$(BIN)/pytest -n 2 --dist worksteal

claims: kernels
	$(BIN)/pytest -n 2 --dist worksteal --all-seeds tests/app/test_claims.py

# Once, rather than in every test process and server at the same time.
kernels: .venv/installed-dev
	$(BIN)/python -m mbrl_core.experiments.warm_up

lint: .venv/installed-dev $(TOOLS)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(TOOLS)/.bin/eslint --config tests/tools/eslint.config.mjs pages tests/player
	$(TOOLS)/.bin/prettier --print-width 120 --log-level warn --check 'pages/**/*.js' 'tests/player/*.mjs'

# bettermdptools asks for older NumPy and Gymnasium than it needs for the one function that is timed.
bench: .venv/installed-dev browser
	$(BIN)/pip install -q -e '.[bench]'
	$(BIN)/pip install -q --no-deps bettermdptools==0.9.0
	$(BIN)/python -m benchmarks $(ONLY)

# On Linux plain `torch` is several GB of CUDA. Ask the configured sources for the CPU build, then PyTorch's own.
.venv/installed: requirements.txt pyproject.toml
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	if [ "$$(uname)" = Linux ]; then \
		$(BIN)/pip install -q $(PIP_FLAGS) '$(TORCH)+cpu' 2>/dev/null || \
		$(BIN)/pip install -q $(PIP_FLAGS) '$(TORCH)+cpu' --index-url https://download.pytorch.org/whl/cpu; \
	fi
	$(BIN)/pip install -q $(PIP_FLAGS) -e .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install -q $(PIP_FLAGS) -e '.[dev]'
	touch $@

$(TOOLS): tests/tools/package-lock.json
	npm ci --prefix tests/tools --no-audit --no-fund --silent
	touch $@

system-packages:
	@if ! (command -v chromium && command -v nginx) >/dev/null && [ "$$(id -u)" = 0 ] \
			&& grep -qx ID=debian /etc/os-release 2>/dev/null; then \
		apt-get update -qq && \
		DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends chromium nginx-light fonts-dejavu-core; \
	fi

browser: .venv/installed-dev system-packages
	@$(BIN)/python -c 'from benchmarks.browser import chrome_on_path; raise SystemExit(not chrome_on_path())' || \
		$(BIN)/playwright install chromium
