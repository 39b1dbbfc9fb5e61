PYTHON ?= $(firstword $(foreach name,python3 python3.13 python3.12 python3.11,$(shell \
	$(name) -c 'import sys; sys.exit(not (3, 11) <= sys.version_info[:2] <= (3, 13))' 2>/dev/null && echo $(name))))
BIN = .venv/bin

.PHONY: run test browser proxy

run: .venv/installed
	$(BIN)/polscale

test: .venv/dev-installed browser proxy
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/pytest

.venv/installed: requirements.txt pyproject.toml
	$(if $(PYTHON),,$(error PolScale needs Python 3.11, 3.12 or 3.13))
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --editable .
	touch $@

.venv/dev-installed: .venv/installed requirements-dev.txt
	$(BIN)/pip install --quiet -r requirements-dev.txt
	touch $@

# The page tests use a browser on PATH. Without one: Debian's Chromium for root, and Playwright's for others.
browser: .venv/dev-installed
	@command -v chromium || command -v chromium-browser || command -v google-chrome || \
	if [ "$$(id -u)" = 0 ] && command -v apt-get; then apt-get update -qq && apt-get install -y -qq chromium; \
	else $(BIN)/playwright install chromium; fi

# The hosting test uses Caddy on PATH. Without one: conda-forge's, inside the environment.
proxy: .venv/dev-installed
	@command -v caddy || test -x .venv/proxy/bin/caddy || $(BIN)/python tests/install_proxy.py .venv/proxy
