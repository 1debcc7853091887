PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed
CLIENT := vscode-client
CLIENT_INSTALLED := $(CLIENT)/node_modules/installed
EDITORS_INSTALLED := .editors/installed
HOSTS := tests/hosts/real
HOSTS_INSTALLED := $(HOSTS)/node_modules/installed
WINDOWS_INSTALLED := .windows/installed

.PHONY: demo test lint bench reference test-windows
.PHONY: lint-client vsix test-editors screenshot test-hosts record-hosts

$(INSTALLED): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	$(BIN)/python -m compileall -q core linter server
	touch $@

# The support prompt is over its budget on purpose, so `check` must exit with 1.
demo: $(INSTALLED)
	$(BIN)/promptsize count sample-app
	$(BIN)/promptsize explain sample-app/agent/clerk.py
	$(BIN)/promptsize check examples; test $$? -eq 1
	$(BIN)/promptsize explain examples/prompts/support.md

test: $(INSTALLED)
	$(BIN)/pytest --numprocesses=auto

lint: $(INSTALLED)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo

bench: $(INSTALLED)
	$(BIN)/python -m benchmarks

reference: $(INSTALLED)
	$(BIN)/python -m scripts.write_reference

$(WINDOWS_INSTALLED): tests/windows/install.sh tests/windows/sitecustomize.py $(INSTALLED)
	tests/windows/install.sh
	touch $@

test-windows: $(WINDOWS_INSTALLED)
	rm -rf .windows/dist
	$(BIN)/pip wheel --quiet --disable-pip-version-check --no-deps --wheel-dir .windows/dist .
	tests/windows/wine.sh .windows/venv/Scripts/python.exe -m pip install --quiet \
	  --force-reinstall --no-deps .windows/dist/*.whl
	tests/windows/wine.sh .windows/venv/Scripts/python.exe -m pytest --numprocesses=auto

# The targets from here on also need Node.js 20 or later.
$(CLIENT_INSTALLED): $(CLIENT)/package.json $(CLIENT)/package-lock.json
	cd $(CLIENT) && npm ci --ignore-scripts
	touch $@

lint-client: $(CLIENT_INSTALLED)
	cd $(CLIENT) && npm run --silent lint

vsix: $(INSTALLED) $(CLIENT_INSTALLED)
	rm -rf $(CLIENT)/dist
	mkdir -p dist
	$(BIN)/pip wheel --quiet --disable-pip-version-check --no-deps --wheel-dir $(CLIENT)/dist .
	cp LICENSE $(CLIENT)
	cd $(CLIENT) && npm ls --omit=dev --all --parseable | sed -n 's|.*/$(CLIENT)/||p' \
	  | xargs -I{} find {} -maxdepth 1 -iname 'licen[cs]e*' | xargs tail -n +1 >dist/LICENSES.txt
	cd $(CLIENT) && npm run --silent package

$(EDITORS_INSTALLED): tests/editors/environment.yml tests/editors/install.sh $(INSTALLED)
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[editors]'
	tests/editors/install.sh
	touch $@

test-editors: vsix $(EDITORS_INSTALLED)
	$(BIN)/pytest tests/editors

screenshot: vsix $(EDITORS_INSTALLED)
	$(BIN)/python -m tests.editors.screenshots

$(HOSTS_INSTALLED): $(HOSTS)/package.json $(HOSTS)/package-lock.json
	cd $(HOSTS) && npm ci --ignore-scripts
	touch $@

test-hosts: $(INSTALLED) $(HOSTS_INSTALLED)
	$(BIN)/pytest $(HOSTS)

record-hosts: $(INSTALLED) $(HOSTS_INSTALLED)
	$(BIN)/python -m tests.hosts.real.recording
