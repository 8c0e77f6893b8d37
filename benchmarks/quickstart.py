"""The quick start's seconds, new and run again: python benchmarks/quickstart.py [FOLDER...]

Each folder holds the source of another release, which is timed beside this one. All compile their code afresh, as on
a first run. The exit status is 1 if this one takes over 150 seconds, or over 30 when it is run again.
"""

import sys
import tempfile
from pathlib import Path

from common import run_python


def main(folders: list[Path]) -> int:
    print("| Source | First run | Again |\n|---|---|---|")
    for folder in folders:
        with tempfile.TemporaryDirectory() as scratch:
            command = ("-P", "-m", "syntaxlab", "run", folder / "params/quickstart.yml", "--out", f"{scratch}/run")
            settings = {"PYTHONPATH": str(folder), "NUMBA_CACHE_DIR": f"{scratch}/compiled"}
            first, again = (run_python(*command, environment=settings)[0] for _ in range(2))
        print(f"| {folder.name} | {first:.0f} s | {again:.0f} s |", flush=True)
    return int(first > 150 or again > 30)


if __name__ == "__main__":
    sys.exit(main([path.resolve() for path in [*map(Path, sys.argv[1:]), Path(__file__).parent.parent]]))
