"""`syntaxlab search` with a file that searches for nothing: print_only, make_lexicon or reformat_corpus."""

import sys
from collections import Counter
from collections.abc import Iterable
from contextlib import nullcontext
from pathlib import Path

import numpy as np

from syntaxlab.commands.hit_output import report
from syntaxlab.files import atomic_text
from syntaxlab.penn.forest import Forest
from syntaxlab.query.corpussearch.listing import Lexicon, only
from syntaxlab.query.corpussearch.model import Listing, Query
from syntaxlab.query.corpussearch.printing import as_file, reformatted


def list_files(query: Query, listing: Listing, forests: Iterable[Forest], out: Path | None) -> str:
    """Write to `out` or the terminal. Returns the number of lines, words or trees, of their trees, and of all trees."""
    counts, lexicon = Counter[str](), Lexicon(listing)
    with atomic_text(out) if out else nullcontext(sys.stdout) as file:
        for forest in forests:
            if listing.job == "make_lexicon":
                nodes = lexicon.add(forest)
            elif listing.job == "print_only":
                nodes, lines = only(forest, query, listing)
                file.writelines(f"{line}\n" for line in lines)
            else:
                nodes = forest.tops
                file.write(as_file(forest, reformatted(forest), comments=True))
            counts.update(hits=len(nodes), tokens=len(np.unique(forest.tree_of(nodes))), total=len(forest))
        if listing.job == "make_lexicon":
            file.writelines(f"{line}\n" for line in lexicon.lines())
    warnings = list(query.warnings)
    if listing.labels and not counts["hits"]:
        example = " A coding query's leaves are found by CODING*." if listing.job == "print_only" else ""
        warnings.append(f"nothing is listed for {listing.labels.text}.{example}")
    report(warnings, [], out)
    return f"{counts['hits']}/{counts['tokens']}/{counts['total']}"
