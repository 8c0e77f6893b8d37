"""`syntaxlab search`: one query over files of any size, a block of trees at a time."""

import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import IO

import numpy as np
import pandas as pd

from syntaxlab.files import atomic_text, check_output, name_parts
from syntaxlab.metadata import read_overrides
from syntaxlab.penn.metadata import Register
from syntaxlab.penn.reading import psd_files, stream_forests
from syntaxlab.query.corpussearch.commands import read_query
from syntaxlab.query.corpussearch.hits import Columns, columns_of, table_of
from syntaxlab.query.corpussearch.limits import check_answerable
from syntaxlab.query.corpussearch.matching import find
from syntaxlab.query.corpussearch.printing import complement, printed
from syntaxlab.saving import with_all_columns, write_csv, write_csv_to

_ROWS = 10_000  # in memory at a time
_TREES = (".psd", ".out", ".cod")


def search_files(path: Path, sources: Sequence[str], *, out: Path | None, metadata: Path | None) -> str:
    """Write the hits to `out` or to the terminal, and return hits/tokens/total."""
    query, overrides = read_query(path), read_overrides(metadata)
    rest = out.with_name(f"{name_parts(out)[0]}.cmp") if out and query.print_complement else None
    for target in (out, rest):
        check_output(target, [path, metadata, *psd_files(sources)])

    warnings = dict.fromkeys(query.warnings)
    if query.print_complement and not out:
        warnings["print_complement needs --out, beside which the trees without a hit are written."] = None
    counts: Counter[str] = Counter()
    codes: Counter[tuple[str, str]] = Counter()

    def tables(trees: IO[str] | None, others: IO[str] | None) -> Iterator[pd.DataFrame]:
        """The hits, in parts. The `trees` with a hit, and the `others`, are written on the way."""
        waiting, register = list[Columns](), Register(overrides)
        for forest in stream_forests(sources):
            warnings.update(dict.fromkeys(check_answerable(query, forest)))
            rows = find(forest, query)
            owners = forest.tree_of(rows.boundary)
            counts.update(hits=len(rows), tokens=len(np.unique(owners)), total=len(forest))
            columns = columns_of(forest, query, rows) if len(rows) and (query.columns or not trees) else {}
            codes.update((name, code) for name in columns if name.startswith("code ") for code in columns[name])
            if others:
                others.writelines(f"{tree}\n\n" for tree in complement(forest, rows.boundary))
            if trees:
                trees.writelines(f"{tree}\n\n" for tree in printed(forest, query, rows.boundary, columns.get("coding")))
            elif columns:
                waiting.append(columns)
                register.add(forest, owners)
            if len(register) > _ROWS:
                yield table_of(query, waiting, register.table())
                waiting, register = [], Register(overrides)
            forest.cache.clear()  # it refers back to the forest, which would wait for the garbage collector
        yield table_of(query, waiting, register.table())

    with atomic_text(rest) if rest else nullcontext() as others:
        if out is None:
            write_csv_to(with_all_columns(tables(None, others), last=["matched_nodes"]), sys.stdout)
        elif name_parts(out)[1] in _TREES:
            with atomic_text(out) as trees:
                list(tables(trees, others))
        else:
            write_csv(with_all_columns(tables(None, others), last=["matched_nodes"]), out)
    for warning in warnings:
        print(f"Warning: {warning}", file=sys.stderr)
    for (name, code), number in sorted(codes.items(), key=lambda item: (int(item[0][0][5:]), -item[1])):
        print(f"column {name[5:]}, {code}: {number}", file=sys.stdout if out else sys.stderr)
    return f"{counts['hits']}/{counts['tokens']}/{counts['total']}"
