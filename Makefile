# Every target first builds the environment in .venv/, if it is missing or out of date.
CONDA ?= $(firstword $(foreach tool,micromamba mamba conda,$(shell command -v $(tool))) $(MAMBA_EXE) $(CONDA_EXE))
READY := .venv/.ready
BIN := .venv/bin
export PYTHONNOUSERSITE := 1

.PHONY: demo test lab setup lint benchmark figures gallery starters

demo: $(READY)  ## Run the quick-start study into runs/quickstart/
	$(BIN)/syntaxlab run params/quickstart.yml

test: $(READY)  ## Run the tests
	OMP_NUM_THREADS=1 $(BIN)/python -m pytest --numprocesses 2 --dist loadfile

lab: $(READY)  ## Open the notebooks in JupyterLab
	PATH="$(CURDIR)/$(BIN):$$PATH" $(BIN)/jupyter lab notebooks/01_prepare_corpus.ipynb --ServerApp.root_dir=.

setup: $(READY)  ## Only build the environment

lint: $(READY)  ## ruff on all code, mypy on the package
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

benchmark: $(READY)  ## Time syntaxlab beside its peers
	$(BIN)/python benchmarks/run.py
ifdef SYNTAXLAB_DATA
	$(BIN)/python benchmarks/parsers.py
	$(BIN)/python benchmarks/calibration.py
endif

starters: $(READY)  ## Train the starter models, and put them into the package
	$(BIN)/syntaxlab run params/starters.yml
	for model in runs/starters/models/*; do cp $$model/* syntaxlab/starters/$$(basename $$model | tr - /)/; done

figures: $(READY)  ## Remake the gallery in figures/
	$(BIN)/syntaxlab run params/quickstart.yml
	$(BIN)/syntaxlab run params/parties.yml
	$(BIN)/syntaxlab run params/parsers.yml
	$(MAKE) gallery

gallery:  # from the runs as they are
	rm -rf figures/quickstart figures/parties figures/parsers
	mkdir -p figures/quickstart figures/parties figures/parsers
	cp runs/quickstart/report.html figures/quickstart/
	cp runs/parsers/figures/04_* figures/parsers/
	cp $(addprefix runs/quickstart/figures/,$(addsuffix .*,$(GALLERY_QUICKSTART))) figures/quickstart/
	cp runs/parties/figures/06_comparison* runs/parties/figures/06_*_trends.* figures/parties/

GALLERY_QUICKSTART := 01_* 06_cohen_kappa 06_fleiss_kappa 06_vote 06_effects 06_metric_mdd 06_metric_root_distance 07_*

.venv/.environment: environment.yml
	@test -n "$(CONDA)" || { echo "No micromamba, mamba or conda was found. Install one (see https://mamba.readthedocs.io) and run make again." >&2; exit 2; }
	if [ -d .venv/conda-meta ]; then "$(CONDA)" env update --prefix "$(CURDIR)/.venv" --file environment.yml $(YES); \
	else "$(CONDA)" env create --prefix "$(CURDIR)/.venv" --file environment.yml --yes; fi
	touch $@

# `conda env update` never asks, and has no --yes.
YES = $(if $(filter conda,$(notdir $(CONDA))),,--yes)

$(READY): .venv/.environment pyproject.toml
	$(BIN)/python -m pip install --quiet --no-deps --editable .
	touch $@
