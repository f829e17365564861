PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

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

bench: site $(VENV)/.bench
	$(BIN)/python benchmarks/odds.py
	$(BIN)/python benchmarks/campaign.py
	$(BIN)/python benchmarks/size.py
	$(BIN)/python benchmarks/downtime.py
	$(BIN)/python benchmarks/web.py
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
