"""Running one notebook headless, with papermill."""

import os
import re
import tempfile
from pathlib import Path
from typing import IO, Any

from syntaxlab.errors import NotebookError, UserError

_COLOURS = re.compile(r"\x1b\[[0-9;]*m")
_KERNEL = (
    "--IPKernelApp.log_level=CRITICAL",  # or it logs the signal that ends it, as an error
    "--IPKernelApp.exec_lines=__import__('gc').set_threshold(50_000)",  # libraries load faster with fewer collections
)
_kernels: list[Any] = []  # those at work


def stop_kernels() -> None:
    """Make each `execute` that is under way in another thread fail."""
    for kernel in list(_kernels):
        if process := getattr(kernel.provisioner, "process", None):
            process.kill()


def execute(notebook: Path, copy: Path, parameters: dict[str, str], *, out: IO[str], err: IO[str]) -> None:
    import nbformat
    import papermill
    from jupyter_client.kernelspec import KernelSpecManager
    from jupyter_client.manager import AsyncKernelManager
    from nbclient.exceptions import DeadKernelError

    class OwnKernel(AsyncKernelManager):
        """Ignores all installed kernels, which leaves "python3" to mean the Python that runs syntaxlab."""

        def __init__(self, **options: Any) -> None:
            super().__init__(transport="ipc" if sockets else "tcp", ip=sockets or "127.0.0.1", **options)
            _kernels.append(self)

        def _kernel_spec_manager_default(self) -> KernelSpecManager:
            return KernelSpecManager(kernel_dirs=[])

    def literal(path: Path) -> str:  # papermill reads paths as format strings
        return str(path).replace("{", "{{").replace("}", "}}")

    try:
        nbformat.read(notebook, as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError):
        raise UserError(f"{notebook} is damaged, or is no notebook. Restore it, or save it in JupyterLab.") from None
    copy.parent.mkdir(exist_ok=True)
    # Sockets in a private folder keep the kernel from other users of the machine. Their paths must be short.
    private = tempfile.TemporaryDirectory()
    sockets = f"{private.name}/kernel" if os.name == "posix" and len(private.name) < 80 else ""
    failed = f"Notebook {notebook.stem} failed; it is saved as {copy}"
    try:
        papermill.execute_notebook(
            literal(notebook),
            literal(copy),
            parameters,
            kernel_name="python3",
            kernel_manager_class=OwnKernel,
            extra_arguments=list(_KERNEL),
            resources={"metadata": {"path": str(notebook.parent)}},  # its `cwd` would move all our threads
            progress_bar=False,
            stdout_file=out,
            stderr_file=err,
        )
    except papermill.PapermillExecutionError as error:
        if error.ename in [UserError.__name__, *(kind.__name__ for kind in UserError.__subclasses__())]:
            raise UserError(f"{failed}\n{error.evalue}") from None
        trace = _COLOURS.sub("", "\n".join(error.traceback[:-1]))
        cause = f"In cell [{error.exec_count}]: {error.ename}: {error.evalue}"
        raise NotebookError(f"{trace}\n\n{failed}\n{cause}") from None
    except DeadKernelError:
        raise NotebookError(
            f"{failed}\nIts Python process died, most often for lack of memory. Run the same command to resume."
        ) from None
    except OSError as error:
        raise UserError(
            f"{copy} cannot be written: {error.strerror or error}. Free some space; the same command resumes."
        ) from None
    finally:
        _kernels[:] = [kernel for kernel in _kernels if not isinstance(kernel, OwnKernel)]
        private.cleanup()
