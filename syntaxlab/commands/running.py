"""Running a study's notebooks headless: none if nothing has changed, and two at a time where that is safe."""

import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import IO

import psutil
import yaml

from syntaxlab.commands.checking import check_study
from syntaxlab.commands.executing import execute
from syntaxlab.commands.overlapping import side_by_side
from syntaxlab.commands.unchanged import Finished
from syntaxlab.errors import UserError, suggest
from syntaxlab.files import atomic_text
from syntaxlab.hashing import digest_value
from syntaxlab.logs import ON_TERMINAL
from syntaxlab.names import REPORT_LATER
from syntaxlab.study.locking import locked
from syntaxlab.study.opening import BUNDLED, QUICK_START, open_study
from syntaxlab.study.parameters import Settings
from syntaxlab.study.run_folder import RunFolder
from syntaxlab.study.study import Study
from syntaxlab.study.workers import core_count, is_remote

#: The notebooks that may overlap, the most urgent first, each with the one of them that it must follow.
_AFTER = {"05": "", "09": "", "07": "05", "06": "05", "10": "05", "02": "", "08": "05"}
_REPORTING = {"06", "07", "09", "10"}
_MOST_SENTENCES, _FREE_BYTES = 200_000, 4e9  # for two at a time


def run_study(
    params: str | Path | None = None, *, out: str | Path | None = None, settings: Settings = (), again: bool = False
) -> Study:
    """Run the study's notebooks in order, and keep the executed copies in the run folder.

    The arguments are those of `open_study`. Bad input raises `UserError`, and any other failure of
    a notebook `NotebookError`. What was computed before a failure is reused by the next call.
    A second run on the same folder is refused while this one lasts. A finished study is not run `again`
    unless something has changed.
    """
    study = open_study(params, out=out, settings=settings)
    own = Path(params or QUICK_START).expanduser().absolute().parent.parent / "notebooks"
    notebooks = [_find(name, [own, BUNDLED / "notebooks"], study) for name in study.params.notebooks]
    with locked(study.folder):
        finished = Finished(study, notebooks) if all(map(_is_ours, notebooks)) else None
        if finished and not again and finished.is_unchanged():
            print("Nothing has changed since this study was finished. To run it all the same, add --again.")
            return study
        check_study(study)
        _run(study, notebooks)
        if finished:
            finished.note()
    return study


def code_digest(notebook: Path) -> tuple[str, str]:
    """The digest of its code but for its parameters, and the one that it came with. If they differ, it was edited."""
    try:
        content = json.loads(notebook.read_bytes())
        cells = [cell for cell in content["cells"] if "parameters" not in cell["metadata"].get("tags", ())]
        code = ["".join(cell["source"]).strip() for cell in cells if cell["cell_type"] == "code"]
        return digest_value([notebook.stem, *filter(None, code)])[:12], content["metadata"].get("syntaxlab", "")
    except (ValueError, KeyError, TypeError, AttributeError):  # running it will say that it is damaged
        return "damaged", ""


def _is_ours(notebook: Path) -> bool:
    """Only of our own code do we know what it reads and writes."""
    return len(set(code_digest(notebook))) == 1


def _number(notebook: Path) -> str:
    return notebook.stem.partition("_")[0]


def _run(study: Study, notebooks: list[Path]) -> None:
    # The notebooks get a file and a folder, as by hand: papermill mistypes dates and nested values.
    used = study.folder / "parameters-used.yml"
    with atomic_text(used) as file:
        values = study.params.model_dump(mode="json", exclude_none=True)
        yaml.safe_dump(values, file, sort_keys=False, allow_unicode=True)
    os.environ[ON_TERMINAL] = "1" if sys.stdout.isatty() else ""

    def run_one(place: int, out: IO[str], err: IO[str]) -> None:
        notebook, parameters = notebooks[place], {"params": str(used), "out": str(study.folder)}
        print(f"[{place + 1}/{len(notebooks)}] {notebook.stem}", file=out, flush=True)
        RunFolder(study).forget_figures(f"{_number(notebook)}_")
        execute(notebook, study.folder / "notebooks" / notebook.name, parameters, out=out, err=err)

    for known, group in groupby(enumerate(notebooks), lambda one: _number(one[1]) in _AFTER and _is_ours(one[1])):
        places, numbers = zip(*((place, _number(notebook)) for place, notebook in group), strict=True)
        reports = known and len(_REPORTING.intersection(numbers)) > 1
        with _environment({REPORT_LATER: "1"} if reports else {}):
            if known and len(numbers) > 1 and list(numbers) == sorted(set(numbers)) and _has_room(study):
                with _environment({"OMP_NUM_THREADS": str(core_count() // 2)}):
                    side_by_side({one: partial(run_one, at) for one, at in zip(numbers, places, strict=True)}, _AFTER)
            else:
                for place in places:
                    run_one(place, sys.stdout, sys.stderr)
        if reports:
            from syntaxlab.report import write_report

            write_report(study)


def _has_room(study: Study) -> bool:
    """For two notebooks at a time. Whoever sets workers, a GPU or the threads has shared the computer out already."""
    if is_remote(study.params) or study.params.device.startswith("cuda") or os.environ.get("OMP_NUM_THREADS"):
        return False
    sentences = RunFolder(study).facts("sentences").get("rows", 0)
    return core_count() > 1 and sentences <= _MOST_SENTENCES and psutil.virtual_memory().available > _FREE_BYTES


@contextmanager
def _environment(values: dict[str, str]) -> Iterator[None]:
    os.environ.update(values)
    try:
        yield
    finally:
        for name in values:
            del os.environ[name]


def _find(name: str, folders: list[Path], study: Study) -> Path:
    """A path as it is; a name among the notebooks beside the study's params folder, else among ours."""
    folders = [folder for folder in folders if folder.resolve() != (study.folder / "notebooks").resolve()]
    for path in [Path(name)] if Path(name).is_absolute() else [folder / f"{name}.ipynb" for folder in folders]:
        if path.is_file():
            return path
    known = sorted({path.stem for folder in folders for path in folder.glob("*.ipynb")})
    raise UserError(f'notebooks: there is no notebook "{name}". {suggest(Path(name).stem, known)}')
