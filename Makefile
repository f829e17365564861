PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
# The commit beside which some benchmarks are run.
RELEASE := 722860a
RELEASED := $(abspath $(VENV))/$(RELEASE)/bin/python

# Without its bytecode, each run and each process that a test starts compiles everything again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo site serve-site test soak site-test lint bench mutation

demo: $(VENV)/.run
	$(BIN)/vade serve --demo

site: $(VENV)/.run
	$(BIN)/python -m vade.faces.browser.build

serve-site: site
	$(BIN)/python -m http.server --bind 127.0.0.1 --directory site 8000

test: $(VENV)/.dev
	$(BIN)/pytest -n auto --dist worksteal -m "not soak" $(PYTEST_FLAGS)

soak: $(VENV)/.dev
	$(BIN)/pytest -n auto --dist worksteal -m soak $(PYTEST_FLAGS)

site-test: site $(VENV)/.dev
	$(BIN)/pytest tests/browser/in_chromium.py $(PYTEST_FLAGS)

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: site $(VENV)/.bench $(VENV)/$(RELEASE)
	$(BIN)/python benchmarks/odds.py --beside $(RELEASED)
	$(BIN)/python benchmarks/campaign.py
	$(BIN)/python benchmarks/size.py
	$(BIN)/python benchmarks/downtime.py $(RELEASED)
	$(BIN)/python benchmarks/web.py $(RELEASED)
	$(BIN)/python benchmarks/no_install.py

mutation: $(VENV)/.dev
	$(BIN)/python benchmarks/mutation.py $(MUTATION_FLAGS)

$(VENV)/pyvenv.cfg:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.run: pyproject.toml | $(VENV)/pyvenv.cfg
	$(BIN)/python -m pip install --quiet -e .
	$(BIN)/python -m compileall -q src
	touch $@

$(VENV)/.dev: pyproject.toml | $(VENV)/pyvenv.cfg
	$(BIN)/python -m pip install --quiet -e ".[dev,discord]"
	$(BIN)/python -m compileall -q src
	touch $@

$(VENV)/.bench: pyproject.toml | $(VENV)/pyvenv.cfg
	$(BIN)/python -m pip install --quiet -e ".[dev,bench]"
	$(BIN)/python -m compileall -q src
	touch $@

$(VENV)/$(RELEASE): | $(VENV)/pyvenv.cfg
	$(PYTHON) -m venv $@
	$(RELEASED) -m pip install --quiet "git+file://$(CURDIR)@$(RELEASE)" || { rm -r $@; false; }
