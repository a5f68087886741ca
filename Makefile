PYTHON ?= python3
BIN := .venv/bin
# The benchmark's corpus and peers. The others are text2vec, vectorizers and hyperhyper, which take minutes each.
CORPUS ?= ../shared/data/wikipedia
PEERS ?= quanteda
DATA ?= ../shared/data
CONDA ?= micromamba

.PHONY: demo test lint check-package reference bench bench-search bench-ingest bench-scaling kills pages sequences results adapters

demo: .venv/.core
	rm -rf demo-db
	$(BIN)/corpusdb ingest demo-db examples/texts --corpus texts
	$(BIN)/corpusdb ingest demo-db examples/labelled.csv --corpus labelled
	$(BIN)/corpusdb count demo-db --name near --corpus texts --window 5
	$(BIN)/corpusdb kwic demo-db bank --corpus texts --limit 5
	$(BIN)/corpusdb senses demo-db bank --corpus texts
	$(BIN)/corpusdb geometry demo-db
	$(BIN)/corpusdb disambiguate demo-db
	$(BIN)/corpusdb discriminate demo-db
	@echo
	@echo "To go on in your browser, open the workbench: $(BIN)/corpusdb serve demo-db"

test: .venv/.dev
	$(BIN)/pytest -q -n auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/sqlfluff lint --processes 0 sql

check-package:
	PYTHON=$(PYTHON) .ci/check-package

reference: .venv/.core
	$(BIN)/python docs/write_reference.py

bench: .venv/.dev $(if $(filter quanteda text2vec,$(PEERS)),.venv-r) $(if $(filter vectorizers hyperhyper,$(PEERS)),.venv-peers)
	$(BIN)/python benchmarks/counting.py $(CORPUS) --peers $(PEERS) --rscript .venv-r/bin/Rscript --python .venv-peers/bin/python

bench-search: .venv/.dev .venv-search
	$(BIN)/python benchmarks/searching.py $(CORPUS)

bench-ingest: .venv/.dev
	$(BIN)/python benchmarks/ingest.py $(CORPUS) --annotate $(if $(AGAINST),--against $(AGAINST))

bench-scaling: .venv/.dev
	$(BIN)/python benchmarks/scaling.py $(CORPUS)

# The pages of docs/results/ on senses, context vectors, ingredients, substitution, change and sketches.
# This takes about an hour on two cores.
results: .venv/.dev
	$(BIN)/python benchmarks/sense_results.py $(DATA)
	$(BIN)/python benchmarks/substitution_results.py $(DATA) build/parsed
	$(BIN)/python benchmarks/change.py $(DATA)
	$(BIN)/python benchmarks/encoder_results.py $(DATA)
	$(BIN)/python benchmarks/sketches.py $(DATA)
	$(BIN)/python benchmarks/spellings.py $(DATA)
	$(BIN)/python benchmarks/dictionary_results.py $(DATA)

# Train the adapters in corpusdb/data/adapters again, and derive their presets. After a kill, it goes on where it stopped.
adapters: .venv/.dev
	$(BIN)/python -m training $(DATA)
	$(BIN)/python benchmarks/tune_encoders.py $(DATA)
	$(BIN)/python benchmarks/tune_dictionaries.py $(DATA)

kills: .venv/.dev
	$(BIN)/python benchmarks/kills.py

# The state machine at length, and the same on real text: a database built in many steps against one built in one.
pages: .venv/.dev
	EVERY_PAGE=1 $(BIN)/pytest -q tests/web/test_every_page.py

sequences: .venv/.dev
	$(BIN)/python benchmarks/main_job.py $(DATA)/state-of-the-union/texts
	$(BIN)/python benchmarks/sequences.py --reads 1

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.core: pyproject.toml | $(BIN)/python
	$(BIN)/pip install -q -e .
	touch $@

.venv/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/pip install -q --no-compile -e '.[dev]'
	touch $@ .venv/.core

.venv-r:
	$(CONDA) create -q -y -p $(CURDIR)/$@ -c conda-forge r-quanteda r-text2vec

.venv-search:
	$(PYTHON) -m venv $@
	$@/bin/pip install -q polars-corpus conc || { rm -rf $@; false; }

.venv-peers:
	$(PYTHON) -m venv $@
	$@/bin/pip install -q vectorizers hyperhyper || { rm -rf $@; false; }
