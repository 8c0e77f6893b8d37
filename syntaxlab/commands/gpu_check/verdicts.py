"""Running one check after another, and printing what each found."""

import sys
import time
import traceback
from collections import Counter
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple


class Verdict(NamedTuple):
    passed: bool | None  # None if the check does not apply
    evidence: str


class Checklist:
    """All that the checks print themselves goes into the `log`. A check that raises an error has failed."""

    def __init__(self, log: Path) -> None:
        self.log, self.counts = log, Counter[bool | None]()

    def check(self, name: str, work: Callable[[], Verdict]) -> bool:
        start = time.monotonic()
        with self.log.open("a", encoding="utf-8", buffering=1) as file, redirect_stdout(file), redirect_stderr(file):
            print(f"\n== {name}")
            try:
                verdict = work()
            except Exception as error:
                traceback.print_exc()
                verdict = Verdict(False, f"{type(error).__name__}: {str(error).strip().rpartition(chr(10))[2][:300]}")
        self.counts[verdict.passed] += 1
        word = {True: "passed", False: "FAILED", None: "does not apply"}[verdict.passed]
        print(f"{name}: {word} ({time.monotonic() - start:.0f} s)")
        for line in verdict.evidence.splitlines():
            print(f"    {line}")
        sys.stdout.flush()
        return verdict.passed is not False
