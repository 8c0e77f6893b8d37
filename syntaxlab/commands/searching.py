"""`syntaxlab search`: one query over files of any size, a block of trees at a time."""

import pickle
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pandas as pd

from syntaxlab.errors import UserError
from syntaxlab.files import atomic_text, name_parts, write_csv_parts, write_csv_to
from syntaxlab.metadata import read_overrides
from syntaxlab.penn.metadata import Register
from syntaxlab.penn.reading import psd_files, stream_forests
from syntaxlab.query.corpussearch.commands import read_query
from syntaxlab.query.corpussearch.hits import Columns, columns_of, table_of
from syntaxlab.query.corpussearch.limits import check_answerable
from syntaxlab.query.corpussearch.matching import find
from syntaxlab.query.corpussearch.printing import complement, printed

_ROWS = 10_000  # in memory at a time
_TREES = (".psd", ".out", ".cod")


def search_files(path: Path, sources: Sequence[str], *, out: Path | None, metadata: Path | None) -> str:
    """Write the hits to `out` or to the terminal, and return hits/tokens/total."""
    query, overrides = read_query(path), read_overrides(metadata)
    as_trees = out is not None and name_parts(out)[1] in _TREES
    rest = out.with_name(f"{name_parts(out)[0]}.cmp") if out and query.print_complement else None
    taken = {file.resolve() for file in (path, metadata, *psd_files(sources)) if isinstance(file, Path)}
    for target in (target for target in (out, rest) if target and target.resolve() in taken):
        raise UserError(f"{target} is an input, and would be overwritten. Give the output another name.")
    warnings = dict.fromkeys(query.warnings)
    if query.print_complement and not out:
        warnings["print_complement needs --out, beside which the trees without a hit are written."] = None
    counts: Counter[str] = Counter()
    codes: Counter[tuple[str, str]] = Counter()
    empty = table_of(query, [], Register({}).table())
    names = dict.fromkeys(empty.columns[:-1])

    with ExitStack() as stack:
        trees = stack.enter_context(atomic_text(out)) if out and as_trees else None
        others = stack.enter_context(atomic_text(rest)) if rest else None
        # The last file may bring a new column, so the header can be written only when all are read.
        kept = stack.enter_context(tempfile.TemporaryFile())
        waiting: list[Columns] = []
        register = Register(overrides)

        def put_by() -> None:
            nonlocal register
            table = table_of(query, waiting, register.table())
            names.update(dict.fromkeys(table.columns[:-1]))
            pickle.dump(table, kept)
            counts["parts"] += 1
            waiting.clear()
            register = Register(overrides)

        for forest in stream_forests(sources):
            warnings |= dict.fromkeys(check_answerable(query, forest))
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
                put_by()
            forest.cache.clear()  # it refers back to the forest, which would wait for the garbage collector
        put_by()

        def parts() -> Iterator[pd.DataFrame]:
            kept.seek(0)
            for table in (pickle.load(kept) for _ in range(counts["parts"])):
                yield table.reindex(columns=[*names, empty.columns[-1]])

        if out is None:
            write_csv_to(parts(), sys.stdout)
        elif not as_trees:
            write_csv_parts(parts(), out)
    for warning in warnings:
        print(f"Warning: {warning}", file=sys.stderr)
    for (name, code), number in sorted(codes.items(), key=lambda item: (int(item[0][0][5:]), -item[1])):
        print(f"column {name[5:]}, {code}: {number}", file=sys.stdout if out else sys.stderr)
    return f"{counts['hits']}/{counts['tokens']}/{counts['total']}"
