# PocketSphinx has wheels for the first two. With any other, pip compiles it.
PYTHON ?= $(shell command -v python3.11 || command -v python3.13 || command -v python3.12 || echo python3)
BIN := .venv/bin
DATA ?= $(or $(SAYSO_TEST_DATA),../shared)
FROM_CONDA_FORGE := micromamba create --yes --quiet --channel conda-forge --prefix
PYTEST := $(BIN)/pytest --numprocesses logical --maxprocesses 4 --dist loadgroup --no-loadscope-reorder
LOCK := $(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-annotate \
	--custom-compile-command "make lock" pyproject.toml

.PHONY: install install-dev demo test lint servers whisper test-production test-package bench models lock

install: .venv/installed

.venv/installed: requirements.txt pyproject.toml
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --no-compile --requirement requirements.txt
	$(BIN)/python -m pip install --quiet --no-deps --editable .
	$(BIN)/python deploy/slim.py
	$(BIN)/python deploy/precompile.py
	touch $@

install-dev: .venv/installed-dev

.venv/installed-dev: requirements-dev.txt .venv/installed
	$(BIN)/python -m pip install --quiet --requirement requirements-dev.txt
	touch $@

demo: install
	$(BIN)/sayso demo

test: install-dev
	$(PYTEST) -m "not slow"
	@echo "Left for make test-production: the tests that start a server or a browser, need Whisper, or take long."

lint: install-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# Whichever of PostgreSQL, Redis, SeaweedFS and veraPDF the machine lacks, from conda-forge.
servers: install-dev
	missing="$$($(BIN)/python -m tests.harness.servers)"; \
	test -z "$$missing" || $(FROM_CONDA_FORGE) $(CURDIR)/.venv/servers $$missing

whisper: install-dev
	DJANGO_SETTINGS_MODULE=tests.settings $(BIN)/python -m tests.published

# The tests that `make test` leaves out, and the record's own tests on PostgreSQL.
test-production: servers whisper
	SAYSO_TEST_POSTGRES=1 $(PYTEST) -m "slow or record"

test-package: whisper
	test -d .venv/deployment || $(FROM_CONDA_FORGE) $(CURDIR)/.venv/deployment caddy docker-compose
	$(BIN)/pytest tests/packaging/check_deployment.py
	$(BIN)/pytest --numprocesses 2 tests/packaging/check_installs.py

bench: install-dev
	SAYSO_SPEAKER_MODEL=$(or $(SAYSO_SPEAKER_MODEL),$(DATA)/models/campplus.onnx) \
		$(BIN)/python -m benchmarks.voices $(DATA)/corpus/statement

models: install-dev
	$(BIN)/python -m pip install --quiet --editable ".[training]"
	$(BIN)/python -m training $(DATA)/corpus/train $(or $(SAYSO_SPEAKER_MODEL),$(DATA)/models/campplus.onnx)

lock: install-dev
	$(LOCK) --output-file requirements.txt
	$(LOCK) --output-file requirements-dev.txt --extra dev --constraint requirements.txt
