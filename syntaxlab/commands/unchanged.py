"""Whether a finished study would come out the same if it ran again."""

import glob
import os
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path
from typing import Any

import syntaxlab
from syntaxlab.files import atomic_text
from syntaxlab.hashing import digest_files, digest_value
from syntaxlab.logs import ON_TERMINAL
from syntaxlab.study.locking import HELD
from syntaxlab.study.study import Study
from syntaxlab.text.stanza_models import model_folders

#: What a named file may draw on from its own folder or the one above: metadata, definitions and preferences.
_COMPANIONS = (".csv", ".tsv", ".xlsx", ".gz", ".xml", ".def", ".prf")
_SETTINGS = ("SYNTAXLAB_", "STANZA_", "CORENLP_", "CUDA_")
_UNREAD = ("shards", "__pycache__", "notebooks")


class Finished:
    """Make it before a run, so that a file that is edited meanwhile counts as changed, and `note` the run's end."""

    def __init__(self, study: Study, notebooks: list[Path]) -> None:
        self._folder, self._notebooks = study.folder, notebooks
        self._path, values = study.folder / "shards" / "finished.txt", study.params.model_dump(mode="json")
        models = model_folders() if "stanza" in str(values) or "corenlp" in str(values) else []
        named = sorted({*_paths_in(values), Path(syntaxlab.__file__).parent, *models})
        folders = {folder for path in named if path.is_file() for folder in path.parents[:2]}
        folders |= {Path.cwd(), *(notebook.parent for notebook in notebooks)} if study.params.historical else set()
        beside = sorted(path for folder in folders for path in folder.glob("*") if path.suffix.lower() in _COMPANIONS)
        libraries = sorted(str(one._path) for one in metadata.distributions())  # type: ignore[attr-defined]
        settings = {key: value for key, value in os.environ.items() if key.startswith(_SETTINGS)}
        settings = {key: value for key, value in settings.items() if key not in (ON_TERMINAL, HELD)}
        files = _stamps([*named, *beside], but=study.folder)
        self._inputs = digest_value([values, digest_files(notebooks), files, libraries, settings])

    def is_unchanged(self) -> bool:
        return self._path.is_file() and self._path.read_bytes() == self._state().encode()

    def note(self) -> None:
        with atomic_text(self._path) as file:
            file.write(self._state())

    def _state(self) -> str:
        """The run folder holds answers and models, and results that may have been deleted."""
        copies = [(self._folder / "notebooks" / notebook.name).exists() for notebook in self._notebooks]
        return digest_value([self._inputs, _stamps([self._folder]), copies])


def _paths_in(value: Any) -> Iterator[Path]:
    """The parameters have each file under its whole path, which may be a pattern or follow a prefix such as conllu:."""
    if isinstance(value, dict | list):
        for one in value.values() if isinstance(value, dict) else value:
            yield from _paths_in(one)
    elif isinstance(value, str):
        for name in (name for name in (value, value.partition(":")[2]) if Path(name).is_absolute()):
            yield from map(Path, [name, *glob.glob(name, recursive=True)])  # noqa: PTH207


def _stamps(paths: Iterable[Path], *, but: Path | None = None) -> list[tuple[str, int, int, int]]:
    """Each file's size and times. No edit leaves the time of its last change as it was."""
    found = []
    for path in (path for path in paths if not (but and path.is_relative_to(but))):
        files = [path]
        for folder, folders, names in os.walk(path, followlinks=True):
            own = Path(folder)
            unread = _UNREAD if own == path and not but else ("__pycache__",)
            folders[:] = sorted(name for name in folders if name not in unread and name[0] != "." and own / name != but)
            files += [own / name for name in sorted(names) if name[0] != "."]
        stamps = ((file, file.stat()) for file in files if file.is_file())
        found += [(str(file), status.st_size, status.st_mtime_ns, status.st_ctime_ns) for file, status in stamps]
    return found
