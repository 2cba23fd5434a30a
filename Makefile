IS_RECENT := -c 'import sys; sys.exit(sys.version_info < (3, 14))' 2>/dev/null
# The app runs on Python 3.15 too, but OpenSpiel, which the tests check it against, has no build for that yet.
PYTHON ?= $(shell for each in python3.14 python3 python3.15; do \
	$$each $(IS_RECENT) && echo $$each && exit; done; echo python3)
BIN := .venv/bin

TORCH := $(shell grep '^torch' requirements.txt)
TORCH_INDEX ?= https://download.pytorch.org/whl/cpu

TOOLS := tests/tools/node_modules
WITH_TOOLS := PATH="$(CURDIR)/.venv/tools/bin:$$PATH"

.PHONY: run test claims lint bench browser system-packages node nginx kernels

run: .venv/installed
	$(BIN)/mbrl-explorer $(FLAGS)

# Kernels check no bounds for users, so the tests have them checked.
test: export NUMBA_BOUNDSCHECK = 1
test: export PIP_FLAGS = --no-compile  # a third of the install, for thousands of modules that are never imported
test: export PYTHONDONTWRITEBYTECODE =
test:
	$(MAKE) -j3 system-packages lint kernels
	$(WITH_TOOLS) PYTHON=$(BIN)/python node --test tests/player/*.test.mjs
	$(MAKE) browser nginx
	$(WITH_TOOLS) $(BIN)/pytest -n 2 --dist worksteal

claims: kernels
	$(BIN)/pytest -n 2 --dist worksteal --all-seeds tests/experiments/test_claims.py

# Once, rather than in every test process and server at the same time.
kernels: .venv/installed-dev
	$(BIN)/python -m mbrl_core.experiments.warm_up

lint: .venv/installed-dev node $(TOOLS)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(WITH_TOOLS) $(TOOLS)/.bin/eslint --config tests/tools/eslint.config.mjs mbrl_core tests/player
	$(WITH_TOOLS) $(TOOLS)/.bin/prettier --print-width 120 --log-level warn --check 'mbrl_core/**/*.js' 'tests/player/*.mjs'

# Box2D is built from source, and pip's isolated build cannot run the swig that the extra installs.
# bettermdptools asks for older NumPy and Gymnasium than it needs for the one function that is timed.
bench: .venv/installed-dev browser
	$(BIN)/pip install -q -e '.[bench]'
	PATH="$(CURDIR)/$(BIN):$$PATH" $(BIN)/pip install -q --no-build-isolation 'gymnasium[box2d]'
	$(BIN)/pip install -q --no-deps bettermdptools==0.9.0
	$(BIN)/python -m benchmarks $(ONLY)

# On Linux plain `torch` is several GB of CUDA, so the CPU build comes first if its index can be reached.
.venv/installed: requirements.txt pyproject.toml $(BIN)/python
	@if [ "$$(uname -sm)" = "Darwin x86_64" ]; then \
		echo "Numba and PyTorch have no current builds for Intel Macs. See docs/installing.md." >&2; \
		exit 1; \
	fi
	@if ! $(BIN)/python $(IS_RECENT); then \
		$(PYTHON) $(IS_RECENT) || { \
			echo "Python 3.14 or later is needed, and $(PYTHON) is not that. Name one: make PYTHON=/path/to/python" >&2; \
			exit 1; }; \
		echo "Making .venv with $(PYTHON)"; \
		$(PYTHON) -m venv --clear .venv; \
	fi
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	if [ "$$(uname)" = Linux ]; then \
		$(BIN)/pip install -q $(PIP_FLAGS) --retries 1 --no-deps '$(TORCH)' --index-url $(TORCH_INDEX) 2>/dev/null || \
		echo "$(TORCH_INDEX) has no PyTorch for this machine, or cannot be reached. Taking pip's own build, of about 3 GB."; \
	fi
	$(BIN)/pip install -q $(PIP_FLAGS) -e .
	touch $@

# This link breaks when its Python is removed, and .venv is then made again.
$(BIN)/python:

.venv/installed-dev: .venv/installed
	$(BIN)/pip install -q $(PIP_FLAGS) -e '.[dev]'
	touch $@

$(TOOLS): tests/tools/package-lock.json | node
	$(WITH_TOOLS) npm ci --prefix tests/tools --no-audit --no-fund --silent
	touch $@

# After system-packages, since in a container any `apt-get update` deletes the downloads of an install under way.
node nginx: .venv/installed-dev system-packages
	tests/tools/fetch.sh $@

# Chromium needs a session bus. Where there is none, apt's own choice would bring systemd and its services.
system-packages:
	@if ! command -v chromium >/dev/null && [ "$$(id -u)" = 0 ] \
			&& grep -qx ID=debian /etc/os-release 2>/dev/null; then \
		apt-get update -qq && \
		DEBIAN_FRONTEND=noninteractive apt-get satisfy -y -qq --no-install-recommends \
			'dbus-x11 | dbus-session-bus' chromium fonts-dejavu-core; \
	fi

browser: .venv/installed-dev system-packages
	@$(BIN)/python -c 'from benchmarks.browser import chrome_on_path; raise SystemExit(not chrome_on_path())' || \
		$(BIN)/playwright install chromium
