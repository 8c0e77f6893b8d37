# Every target first builds the environment in .venv/, if it is missing or out of date.
CONDA ?= $(firstword $(foreach tool,micromamba mamba conda,$(shell command -v $(tool))) $(MAMBA_EXE) $(CONDA_EXE))
READY := .venv/.ready
BIN := .venv/bin
export PYTHONNOUSERSITE := 1

.PHONY: demo test lab setup lint benchmark figures

demo: $(READY)  ## Run the quick-start study into runs/quickstart/
	$(BIN)/syntaxlab run params/quickstart.yml

test: $(READY)  ## Run the tests
	$(BIN)/python -m pytest

lab: $(READY)  ## Open the notebooks in JupyterLab
	PATH="$(CURDIR)/$(BIN):$$PATH" $(BIN)/jupyter lab notebooks/01_prepare_corpus.ipynb --ServerApp.root_dir=.

setup: $(READY)  ## Only build the environment

lint: $(READY)  ## ruff on all code, mypy on the package
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

benchmark: $(READY)  ## Time syntaxlab beside its peers
	$(BIN)/python benchmarks/run.py

figures: $(READY)  ## Remake the gallery in figures/
	$(BIN)/syntaxlab run params/quickstart.yml
	$(BIN)/syntaxlab run params/parties.yml
	rm -rf figures/quickstart figures/parties
	mkdir -p figures/quickstart figures/parties
	cp $(addprefix runs/quickstart/figures/,$(addsuffix .*,$(GALLERY_QUICKSTART))) figures/quickstart/
	cp runs/parties/figures/06_comparison* runs/parties/figures/06_*_trends.* figures/parties/

GALLERY_QUICKSTART := 01_* 06_cohen_kappa 06_fleiss_kappa 06_vote 06_metric_mdd 06_metric_root_distance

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
