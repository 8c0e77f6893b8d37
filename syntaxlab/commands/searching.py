"""`syntaxlab search`: one query over files of any size, a block of trees at a time."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import IO

import numpy as np
import pandas as pd

from syntaxlab.commands.grew_searching import search_dependencies
from syntaxlab.commands.hit_output import BRACKETED, report, write_hits
from syntaxlab.errors import UserError
from syntaxlab.files import atomic_text, check_output, name_parts
from syntaxlab.metadata import read_overrides
from syntaxlab.names import MAX_UNPACKED_MB, PCEEC2
from syntaxlab.penn.forest import Symbols
from syntaxlab.penn.metadata import Register
from syntaxlab.penn.reading import psd_files, stream_forests
from syntaxlab.query.corpussearch.commands import read_query
from syntaxlab.query.corpussearch.hints import hints
from syntaxlab.query.corpussearch.hits import Columns, columns_of, table_of
from syntaxlab.query.corpussearch.limits import check_answerable
from syntaxlab.query.corpussearch.matching import find
from syntaxlab.query.corpussearch.printing import complement, printed
from syntaxlab.query.grew.reading import ENDINGS
from syntaxlab.query.grew.searching import is_request
from syntaxlab.sources import expand, walk

_ROWS = 10_000  # in memory at a time


def search(
    query: str,
    sources: Sequence[str],
    *,
    out: Path | None,
    metadata: Path | None,
    cluster: Sequence[str],
    parser: str | None,
) -> str:
    """Search with the engine whose language the query is in, and return the last line to print."""
    if is_request(query):
        if _kinds(sources) == {"bracketed"}:
            raise UserError(
                f"{', '.join(sources)}: these are bracketed trees, and a Grew request searches dependency trees. "
                "Name CoNLL-U files or a run folder, or write a CorpusSearch query (.q)."
            )
        return search_dependencies(query, sources, out=out, metadata=metadata, cluster=cluster, parser=parser)
    if Path(query).is_file() and _kinds(sources) == {"dependency"}:
        raise UserError(
            f"{', '.join(sources)}: these are dependency trees, and {query} is no Grew request. Write one, such as "
            "pattern { V -[obj]-> O }, or name .psd files for a CorpusSearch query."
        )
    if Path(query).is_file() and (cluster or parser is not None):
        raise UserError(f"--cluster and --parser need a Grew request, and {query} is none. Leave them out.")
    return search_files(Path(query), sources, out=out, metadata=metadata)


def _kinds(sources: Sequence[str]) -> set[str]:
    """The kinds of tree that the names of the files suggest."""
    named = [source for source in sources if source != PCEEC2 or Path(source).exists()]
    endings = {name_parts(file)[1] for file in walk(expand(named), max_unpacked_mb=MAX_UNPACKED_MB, output=None)}
    kinds = {"dependency"} if endings & {*ENDINGS} else set()
    return kinds | {"bracketed"} if endings & {*BRACKETED, ".mrg", ".ptb"} or len(named) < len(sources) else kinds


def search_files(path: Path, sources: Sequence[str], *, out: Path | None, metadata: Path | None) -> str:
    """Run a CorpusSearch query. Write the hits to `out` or to the terminal, and return hits/tokens/total."""
    query, overrides = read_query(path), read_overrides(metadata)
    rest = out.with_name(f"{name_parts(out)[0]}.cmp") if out and query.print_complement else None
    for target in (out, rest):
        check_output(target, [path, metadata, *psd_files(sources)])

    warnings = dict.fromkeys(query.warnings)
    if query.print_complement and not out:
        warnings["print_complement needs --out, beside which the trees without a hit are written."] = None
    symbols: list[Symbols] = []  # a very large corpus has several, and then gets no hints
    counts: Counter[str] = Counter()
    codes: Counter[tuple[str, str]] = Counter()

    def tables(trees: IO[str] | None, others: IO[str] | None) -> Iterator[pd.DataFrame]:
        """The hits, in parts. The `trees` with a hit, and the `others`, are written on the way."""
        waiting, register = list[Columns](), Register(overrides)
        for forest in stream_forests(sources):
            warnings.update(dict.fromkeys(check_answerable(query, forest)))
            if len(symbols) < 2 and not any(own is forest.symbols for own in symbols):
                symbols.append(forest.symbols)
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
        if out and name_parts(out)[1] in BRACKETED:
            with atomic_text(out) as trees:
                list(tables(trees, others))
        else:
            write_hits(tables(None, others), out, last=["matched_nodes"])
    warnings.update(dict.fromkeys(() if counts["hits"] or symbols[1:] else hints(query, symbols)))
    ordered = sorted(codes.items(), key=lambda item: (int(item[0][0][5:]), -item[1]))
    report(warnings, [f"column {name[5:]}, {code}: {number}" for (name, code), number in ordered], out)
    return f"{counts['hits']}/{counts['tokens']}/{counts['total']}"
