"""From a notebook's parameters cell, or the command line, to a `Study`."""

import ast
import sys
from pathlib import Path
from typing import Any

from syntaxlab.study.locking import check_free
from syntaxlab.study.parameters import Settings, load_parameters, setting_pairs
from syntaxlab.study.run_folder import stored_parameters
from syntaxlab.study.study import Study

_PACKAGE = Path(__file__).parent.parent

#: The folder that holds notebooks/ and params/: inside the package once installed, else the checkout.
BUNDLED = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent
QUICK_START = BUNDLED / "params" / "quickstart.yml"


def open_study(params: str | Path | None = None, *, out: str | Path | None = None, settings: Settings = ()) -> Study:
    """Read a parameter file (the quick start by default), and open or create its run folder.

    `settings` change single parameters: `{"per_cell": 50}`, or `["per_cell=50"]`. The folder `out`
    defaults to runs/NAME for NAME.yml, beside the notebooks folder when called from within it.
    """
    path = Path(params).expanduser() if params else QUICK_START
    parameters = load_parameters(path, dict(setting_pairs(settings)) | _injected())
    here = Path.cwd()
    default = (here.parent if here.name == "notebooks" else here) / "runs" / path.stem
    folder = Path(out).expanduser().absolute() if out else default
    check_free(folder)
    return Study(parameters, folder)


def open_run(folder: str | Path) -> Study:
    """Open a run folder with the parameters that it was last run with. It needs neither the corpus nor the models."""
    folder = Path(folder).expanduser().absolute()
    study = Study(stored_parameters(folder), folder)
    study._is_archive = True
    return study


def _injected() -> dict[str, Any]:
    """The values from `papermill -p KEY VALUE` for which the notebook has no variable.

    Papermill would only warn and go on. Taken as settings, such keys take effect or are refused.
    """
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell is None:
        return {}
    cells = shell.user_ns["In"]
    injected = [i for i, cell in enumerate(cells) if cell.startswith("# Parameters\n")]
    if not injected:
        return {}
    declared = {name for cell in cells[: injected[0]] for name in _assigned(cell)}
    if not {"params", "out", "settings"} <= declared:  # not one of our notebooks
        return {}
    return {name: shell.user_ns[name] for name in _assigned(cells[injected[0]]) if name not in declared}


def _assigned(source: str) -> list[str]:
    try:
        names = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Name))
    except SyntaxError:
        return []
    return [node.id for node in names if isinstance(node.ctx, ast.Store)]
