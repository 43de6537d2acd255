PYTHON ?= python3
BIN := .venv/bin
# The lab's tests run on the npm package pyodide and this wheel. Without npm, they are skipped.
NUMPY_FOR_PYODIDE := numpy==2.6.0rc1 --python-version 3.14 --platform pyemscripten_2026_0_wasm32
LAB_RUNTIME := $(if $(shell command -v npm),node_modules/.numpy/.fetched)

.PHONY: report lab test quick test-floors lint notebooks bench sample refresh-notebooks

report: .venv/.core ## The balance report, in reports/. Pass options as ARGS="--baseline old.toml".
	$(BIN)/melee-odds report --out reports $(ARGS)

lab: .venv/.core ## Write lab.html and open it. Pass options as ARGS="--game brawl".
	$(BIN)/melee-odds lab --out lab.html $(ARGS)
	$(BIN)/python -c "import pathlib, webbrowser; webbrowser.open(pathlib.Path('lab.html').resolve().as_uri())"

test: .venv/.dev $(LAB_RUNTIME)
	$(BIN)/python -m pytest -n 2 --dist loadfile $(ARGS)

quick: .venv/.dev ## The tests that are not marked slow.
	$(BIN)/python -m pytest -n 2 -m "not slow" $(ARGS)

test-floors: .venv/floors/.installed ## The tests, on the oldest release of each dependency that pyproject.toml allows.
	.venv/floors/bin/python -m pytest -n 2 --dist loadfile $(ARGS)

lint: .venv/.dev node_modules/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent lint

notebooks: .venv/.notebooks
	$(BIN)/jupyter lab notebooks $(ARGS)

bench: .venv/.bench node_modules/.numpy/.fetched ## Run it while nothing else does.
	$(BIN)/python benchmarks/speed.py
	$(BIN)/python benchmarks/experts.py
	$(BIN)/python benchmarks/kit.py
	$(BIN)/python benchmarks/brawls.py
	$(BIN)/python benchmarks/steps.py
	$(BIN)/python benchmarks/dice.py
	$(BIN)/python benchmarks/choices.py
	$(BIN)/python benchmarks/answers.py
	$(BIN)/python benchmarks/gangs.py
	$(BIN)/python benchmarks/warbands.py
	$(BIN)/python benchmarks/scaling.py
	$(BIN)/python benchmarks/intervals.py
	$(BIN)/python benchmarks/lab.py
	$(BIN)/python benchmarks/gallery.py

sample: .venv/.core ## Rebuild reports/sample/ from the Underhive example.
	$(BIN)/melee-odds report --config analyzer/files/starters/examples/underhive.toml --out .venv/sample
	rm -rf reports/sample && mkdir -p reports/sample
	cp -R .venv/sample/report.md .venv/sample/figures reports/sample/

refresh-notebooks: .venv/.dev ## Run the notebooks again and store their output. The delay keeps progress bars out.
	TQDM_DELAY=3600 $(BIN)/jupyter nbconvert --to notebook --execute --inplace --ExecutePreprocessor.record_timing=False \
		--ExecutePreprocessor.store_widget_state=False notebooks/*.ipynb

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed; try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/floors/.installed: pyproject.toml
	$(PYTHON) -m venv --clear .venv/floors
	sed -n '/^dependencies/,/^test =/p' pyproject.toml | grep -o '"[^"]*>=[^"]*"' \
		| sed 's/"//g; s/\[.*\]//; s/>=/==/' > .venv/floors/floors.txt
	.venv/floors/bin/python -m pip install --quiet -c .venv/floors/floors.txt -e ".[test]"
	@touch $@

node_modules/.installed: package-lock.json
	npm ci --ignore-scripts --no-audit --no-fund
	@touch $@

node_modules/.numpy/.fetched: node_modules/.installed | $(BIN)/python
	$(BIN)/python -m pip download --quiet --no-deps --only-binary :all: --dest $(@D) $(NUMPY_FOR_PYODIDE)
	@touch $@

.venv/.core: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet -e .
	@touch $@

.venv/.bench .venv/.dev .venv/.notebooks: .venv/.%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet -e ".[$*]"
	@touch $@ .venv/.core
