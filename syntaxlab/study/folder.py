"""A study's run folder: its tables, its figures, and the manifest that says how they were made."""

import json
import platform
from importlib import metadata
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from syntaxlab import __version__
from syntaxlab.cells import LengthBins
from syntaxlab.errors import UserError, suggest
from syntaxlab.files import atomic, atomic_text, write_csv, write_parquet
from syntaxlab.hashing import digest_files
from syntaxlab.latex import as_latex
from syntaxlab.study.schema import Parameters

if TYPE_CHECKING:
    from syntaxlab.views import Chart

#: The version of the run folder's layout. A change that older folders lack needs a new one, and a migration.
#: Format 1 lacks models/, sample.conllu and the column `multiword`, which `Study.read` adds.
#: Format 2 lacks what notebooks 11 to 14 make, and the parameters `historical`, `workers` and `scheduler`.
FORMAT = 3

_LIBRARIES = (
    "spacy",
    "stanza",
    "supar",
    "torch",
    "transformers",
    "udtools",
    "numba",
    "numpy",
    "pandas",
    "scipy",
    "statsmodels",
    "pymannkendall",
    "papermill",
    "zss",
)
_SENTENCE_KEYS = (
    "corpora",
    "cleaning",
    "filters",
    "max_words",
    "seed",
    "length_bins",
    "bin_width",
    "periods",
    "per_cell",
)

# For each stage's table: the notebook that makes it, the table that it is made from, and its parameters.
_STAGES = {
    "sentences": ("01_prepare_corpus", None, _SENTENCE_KEYS),
    "sample": ("01_prepare_corpus", None, _SENTENCE_KEYS),
    "metrics": ("05_parse_and_measure", "sample", (*_SENTENCE_KEYS, "parsers", "more_metrics")),
}
_OURS = (
    "notebooks",
    "figures",
    "parses",
    "tables",
    "annotation",
    "shards",
    "attacks",
    "treebank",
    "parsed",
    "hits",
    "sample.conllu",
    "trends.csv",
    "report.html",
    *(f"{name}.parquet" for name in _STAGES),
)


class Study:
    """Parameters (`params`, with the keys of the parameter file as attributes) and a run `folder`.

    Get one from `open_study` or `run_study`.
    """

    def __init__(self, params: Parameters, folder: Path) -> None:
        self.params, self.folder = params, folder
        if (folder / "manifest.json").exists():
            self._manifest()
        elif taken := [name for name in _OURS if (folder / name).exists()]:
            raise UserError(
                f"{folder} is not a run folder, and a run would overwrite its {taken[0]}. "
                "Choose a new or empty folder with --out, or with `out` in a notebook."
            )
        else:
            self._write_manifest({"format": FORMAT, "stages": {}, "figures": []})

    def __repr__(self) -> str:
        names = self.params.corpora or self.params.train or ["historical texts"]
        return f"Study of {', '.join(names)}, with its results in {self.folder}"

    @property
    def bins(self) -> LengthBins:
        return LengthBins(tuple(self.params.length_bins), self.params.bin_width)

    def read(self, name: str) -> pd.DataFrame:
        """The table "sentences", "sample" or "metrics", unless other parameters or inputs made it."""
        if name not in _STAGES:
            raise UserError(f'A study has no table "{name}". {suggest(name, _STAGES)}')
        notebook, source, keys = _STAGES[name]
        path, stages = self.folder / f"{name}.parquet", self._manifest()["stages"]
        if name not in stages or not path.exists():
            raise UserError(f"{path} is not there yet. Run notebook {notebook} first, with the same `out`.")
        then = _select(Parameters.model_validate(stages[name]["parameters"]), keys)
        for key, now in _select(self.params, keys).items():
            if then.get(key) != now:
                first = "05" if key.split(".")[-1] in ("parsers", "more_metrics") else "01"
                raise UserError(
                    f"{path} was made with {key} = {then.get(key)}, but now it is {now}. Run the notebooks again "
                    f"from {first}, or give this one the same `settings`."
                )
        changed = digest_files([path]) != stages[name]["sha256"]
        if changed or (source and stages[name]["made_from"] != stages[source]["sha256"]):
            what = "It has been changed since it was made" if changed else f"The {source} has changed since"
            raise UserError(f"{path} is out of date. {what}. Run notebook {notebook} again.")
        table = pd.read_parquet(path)
        return table if name == "metrics" or "multiword" in table else table.assign(multiword="")

    def save_table(self, name: str, table: pd.DataFrame) -> pd.DataFrame:
        """Write tables/NAME.csv, with the byte-order mark that lets Excel read it, and NAME.tex. Returns the table."""
        write_csv(table, self.folder / "tables" / f"{name}.csv", encoding="utf-8-sig")
        with atomic_text(self.folder / "tables" / f"{name}.tex") as file:
            file.write(as_latex(table))
        return table

    def save_figure(self, name: str, chart: "Chart") -> "Chart":
        """Write figures/NAME.png, NAME.pdf and the numbers as NAME.csv. Returns the chart."""
        manifest = self._manifest()
        self._write_manifest(manifest | {"figures": sorted({*manifest["figures"], name})})
        chart.save(self.folder / "figures" / name)
        return chart

    # What follows is for the stages and the runner, and no part of the public surface.

    def _store(self, name: str, table: pd.DataFrame, **facts: Any) -> None:
        path = self.folder / f"{name}.parquet"
        write_parquet(table, path)
        if source := _STAGES[name][1]:
            facts["made_from"] = self._facts(source).get("sha256")
        self._record(name, sha256=digest_files([path]), rows=len(table), **facts)

    def _record(self, name: str, **facts: Any) -> None:
        manifest, parameters = self._manifest(), self.params.model_dump(mode="json")
        versions = {"syntaxlab": __version__, "python": platform.python_version()}
        versions |= {library: metadata.version(library) for library in _LIBRARIES}
        manifest["stages"][name] = facts | {"parameters": parameters, "versions": versions}
        self._write_manifest(
            manifest | {"format": FORMAT, "seed": self.params.seed, "parameters": parameters, "versions": versions}
        )

    def _model_folder(self, name: str) -> Path:
        return self.folder / "models" / name

    def _facts(self, name: str) -> dict[str, Any]:
        return self._manifest()["stages"].get(name, {})

    def _forget_figures(self, prefix: str) -> None:
        """Delete the figures that an earlier run saved under this prefix, so that none outlives its data."""
        manifest = self._manifest()
        old = {name for name in manifest["figures"] if name.startswith(prefix)}
        for path in (self.folder / "figures").glob("*"):
            if path.stem in old and path.suffix in (".png", ".pdf", ".csv"):
                path.unlink()
        self._write_manifest(manifest | {"figures": sorted(set(manifest["figures"]) - old)})

    def _manifest(self) -> dict[str, Any]:
        path = self.folder / "manifest.json"
        try:
            manifest = json.loads(path.read_text(encoding="utf-8"))
            if manifest["format"] > FORMAT:
                raise UserError(
                    f"{path} has format {manifest['format']}, and this syntaxlab reads up to {FORMAT}. "
                    "Update syntaxlab."
                )
            return manifest | {"stages": dict(manifest["stages"]), "figures": list(manifest["figures"])}
        except (OSError, ValueError, KeyError, TypeError):
            raise UserError(f"{path} is damaged, or is not syntaxlab's. Choose another folder for the run.") from None

    def _write_manifest(self, manifest: dict[str, Any]) -> None:
        with atomic(self.folder / "manifest.json") as scratch:
            scratch.write_text(json.dumps(manifest, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")


def _select(params: Parameters, keys: tuple[str, ...]) -> dict[str, Any]:
    """The values of these keys, with each corpus's own under dotted names."""
    values = params.model_dump(mode="json", include=set(keys))
    corpora = values.pop("corpora")
    values["corpora"] = list(corpora)
    for name, corpus in corpora.items():
        values |= {
            f"corpora.{name}.{key}": value
            for key, value in corpus.items()
            if key not in ("parsers", "sheets", "treebanks", "targets", "old_spellings") or key in keys
        }
    return values
