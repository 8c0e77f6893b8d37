"""Speed and memory of Grew's requests on a million words, beside treesearch-ud and udapi: python benchmarks/grew.py

The words are four copies of UD English-EWT under SYNTAXLAB_DATA, and the requests are the reference ones beside that
folder. Times are CPU seconds, the least of three. A peer that is not installed is skipped. The exit status is 1 if a
peer counts otherwise, if the median request takes over 0.1 s or longer than a peer's, or if memory grows by a quarter.
"""

import gc
import gzip
import re
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from common import data_folder, run_syntaxlab

MEDIAN = 0.1  # seconds
#: For each request that a searcher has, a function that finds all its matches and gives their number.
Searches = dict[str, Callable[[], int]]

#: The reference requests that treesearch's language can say.
TREESEARCH = {
    "adjacent": 'MATCH { A [upos="NOUN"]; B [upos="NOUN"]; A < B; }',
    "exact-label": 'MATCH { X []; Y [upos="PROPN"]; X -[nsubj]-> Y; }',
    "feature-absent-unequal": 'MATCH { N [upos="PRON" & feats.Case=/.*/ & feats.Case!="Nom"]; }',
    "form-quoted": """MATCH { X [form="für" | form="n't" | form="daß"]; }""",
    "id-order": "MATCH { C []; A []; B []; C -[conj]-> A; C -[conj]-> B; A << B; }",
    "injective": "MATCH { N []; A []; B []; N -[amod]-> A; N -[amod]-> B; }",
    "injective-ordered": "MATCH { N []; A []; B []; N -[amod]-> A; N -[amod]-> B; A << B; }",
    "label-alternatives": "MATCH { X []; Y []; X -/ccomp|xcomp/-> Y; }",
    "label-main-part": 'MATCH { X []; Y [upos="PROPN"]; X -/nsubj(:.*)?/-> Y; }',
    "label-negated": 'MATCH { X [upos="NUM"]; Y [deprel!=/punct|det|case|amod/]; X -> Y; }',
    "label-no-subtype": "MATCH { X []; Y []; X -[acl]-> Y; }",
    "label-regex": "MATCH { X []; Y []; X -/.*:pass/-> Y; }",
    "label-subtype": "MATCH { X []; Y []; X -/nmod:.*/-> Y; }",
    "misc": 'MATCH { X [upos="ADJ" & misc.SpaceAfter="No"]; }',
    "no-hit": 'MATCH { X [upos="VERB"]; Y [upos="VERB"]; X -[det]-> Y; }',
    "node-disjunction": 'MATCH { X [(upos="VERB" & feats.VerbForm="Part") | (upos="ADJ" & feats.Degree="Cmp")]; }',
    "object-first": "MATCH { V []; O []; S []; V -[obj]-> O; V -[nsubj]-> S; O << S; }",
    "passive": "MATCH { V []; A []; S []; V -[aux:pass]-> A; V -[nsubj:pass]-> S; }",
    "passive-agentless": "MATCH { V []; A []; V -[aux:pass]-> A; V !-[obl:agent]-> _; }",
    "regex-pcre": "MATCH { X [form=/(?i)(which|welche[rsmn]?)/]; }",
    "regex-str": "MATCH { X [lemma=/.*(ness|heit|keit)/]; }",
    "root": 'MATCH { R [upos="NOUN" & deprel="root"]; }',
    "signed-distance": "MATCH { V []; O []; V -[obj]-> O; O < V; }",
    "star-edges": 'MATCH { N [upos="NOUN" & deprel="obj"]; N -[nmod]-> _; }',
    "two-patterns": 'MATCH { V []; O [upos="PRON"]; V -[obj]-> O; }',
    "without-is-injective": "MATCH { V []; A []; V -[obl]-> A; } EXCEPT { B []; V -[obl]-> B; }",
}


def sisters(node: Any, label: str) -> list[Any]:
    return [other for other in node.parent.children if other.deprel == label and other is not node]


#: The same requests as the bodies of loops over udapi's words: how many matches each word gives.
UDAPI: dict[str, Callable[[Any], int]] = {
    "adjacent": lambda n: n.upos == "NOUN" and n.prev_node.upos == "NOUN",
    "exact-label": lambda n: n.deprel == "nsubj" and n.upos == "PROPN",
    "feature-absent-unequal": lambda n: n.upos == "PRON" and n.feats["Case"] not in ("", "Nom"),
    "form-quoted": lambda n: n.form in ("für", "n't", "daß"),
    "id-order": lambda n: n.deprel == "conj" and sum(n.ord < other.ord for other in sisters(n, "conj")),
    "injective": lambda n: n.deprel == "amod" and len(sisters(n, "amod")),
    "injective-ordered": lambda n: n.deprel == "amod" and sum(n.ord < other.ord for other in sisters(n, "amod")),
    "label-alternatives": lambda n: n.deprel in ("ccomp", "xcomp"),
    "label-main-part": lambda n: n.upos == "PROPN" and n.udeprel == "nsubj",
    "label-negated": lambda n: n.parent.upos == "NUM" and n.deprel not in ("punct", "det", "case", "amod"),
    "label-no-subtype": lambda n: n.deprel == "acl",
    "label-regex": lambda n: n.deprel.endswith(":pass"),
    "label-subtype": lambda n: n.deprel.startswith("nmod:"),
    "misc": lambda n: n.upos == "ADJ" and n.misc["SpaceAfter"] == "No",
    "no-hit": lambda n: n.deprel == "det" and n.upos == n.parent.upos == "VERB",
    "node-disjunction": lambda n: (
        (n.upos == "VERB" and n.feats["VerbForm"] == "Part") or (n.upos == "ADJ" and n.feats["Degree"] == "Cmp")
    ),
    "object-first": lambda n: n.deprel == "obj" and sum(n.ord < other.ord for other in sisters(n, "nsubj")),
    "passive": lambda n: n.deprel == "aux:pass" and len(sisters(n, "nsubj:pass")),
    "passive-agentless": lambda n: n.deprel == "aux:pass" and not sisters(n, "obl:agent"),
    "regex-pcre": lambda n: n.form.lower() in ("which", "welche", "welcher", "welches", "welchem", "welchen"),
    "regex-str": lambda n: n.lemma.endswith(("ness", "heit", "keit")),
    "root": lambda n: n.deprel == "root" and n.upos == "NOUN",
    "signed-distance": lambda n: n.deprel == "obj" and n.ord + 1 == n.parent.ord,
    "star-edges": lambda n: n.deprel == "obj" and n.upos == "NOUN" and any(c.deprel == "nmod" for c in n.children),
    "two-patterns": lambda n: n.deprel == "obj" and n.upos == "PRON",
    "without-is-injective": lambda n: n.deprel == "obl" and not sisters(n, "obl"),
}


def with_syntaxlab(path: Path, requests: list[Path], *, table: bool) -> Searches:
    from syntaxlab.query import DependencyTreebank

    treebank = DependencyTreebank(path)

    def search(request: Path) -> int:
        found = treebank.search(request, quiet=True)
        return len(found.table) if table else found.matches

    return {request.stem: lambda request=request: search(request) for request in requests}


def with_treesearch(path: Path) -> Searches:
    import treesearch

    trees = list(treesearch.Treebank.from_file(path).trees())
    return {name: lambda q=q: sum(1 for _ in treesearch.search_trees(trees, q)) for name, q in TREESEARCH.items()}


def with_udapi(path: Path) -> Searches:
    from udapi.core.document import Document

    words = list(Document(str(path)).nodes)
    return {name: lambda body=body: sum(map(body, words)) for name, body in UDAPI.items()}


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    start = time.process_time()
    result = work()
    return time.process_time() - start, result


def measure(name: str, load: Callable[[], Searches]) -> tuple[dict[str, float], dict[str, int]]:
    """Print a searcher's row, and return each request's time and count."""
    gc.collect()
    loading, searches = timed(load)
    runs = [{request: timed(search) for request, search in searches.items()} for _ in range(3)]
    times = {request: min(run[request][0] for run in runs) for request in searches}
    first = [seconds for seconds, _ in runs[0].values()]
    slowest = max(times, key=times.__getitem__)
    cells = [f"{loading:.1f} s", f"{statistics.median(times[request] for request in UDAPI):.3f} s"]
    cells += [f"{statistics.median(times.values()):.3f} s" if len(times) > len(UDAPI) else ""]
    cells += [f"{times[slowest]:.3f} s ({slowest})", f"{statistics.median(first):.3f} s, {max(first):.2f} s"]
    print(f"| {name} | {' | '.join(cells)} |", flush=True)
    return times, {request: count for request, (_, count) in runs[0].items()}


def basic_trees(path: Path) -> bytes:
    """Without empty nodes and DEPS, which treesearch cannot read."""
    text = re.sub(rb"(?m)^\d+\.\d+\t.*\n", b"", gzip.decompress(path.read_bytes()))
    return re.sub(rb"(?m)^(\d(?:[^\t\n]*\t){8})[^\t\n]*", rb"\1_", text)


def peak_memory(text: bytes, copies: int, request: Path, scratch: Path) -> float:
    with (scratch / "copies.conllu").open("wb") as file:
        file.writelines([text] * copies)
    return run_syntaxlab("search", request, file.name, "--out", scratch / "hits.csv")[1]


def main() -> int:
    requests = sorted((data_folder().parent / "reference/grew/requests").glob("*.req"))
    parts = [data_folder() / "ud" / f"en-{part}.conllu.gz" for part in ("train", "dev", "test")]
    text, faults = b"".join(map(basic_trees, parts)), []
    with tempfile.TemporaryDirectory() as scratch:
        # First, since a new process starts with the peak of its parent.
        once, tenfold = (peak_memory(text, n, requests[0].with_stem("passive"), Path(scratch)) for n in (4, 40))
        print(f"Peak memory of `syntaxlab search`: {once:,.0f} MB on a million words, {tenfold:,.0f} MB on ten.\n")
        if tenfold > 1.25 * once:
            faults.append("Memory grows with the corpus.")
        (path := Path(scratch) / "million.conllu").write_bytes(text * 4)
        medians = f"Median of {len(UDAPI)} | Median of {len(requests)}"
        print(f"| | Loading | {medians} | Slowest | First run: median, slowest |\n|---|---|---|---|---|---|")
        ours, counts = measure("syntaxlab, matches", lambda: with_syntaxlab(path, requests, table=False))
        tabled, _ = measure("syntaxlab, with the table", lambda: with_syntaxlab(path, requests, table=True))
        if statistics.median(tabled.values()) > MEDIAN:
            faults.append(f"The median request takes over {MEDIAN} s.")
        for peer, load in {"treesearch": with_treesearch, "udapi": with_udapi}.items():
            if not find_spec(peer):
                print(f"| {peer} | not installed | | | | |")
                continue
            times, theirs = measure(peer, lambda load=load: load(path))
            faults += [
                f"{peer} finds {n} for {name}, not {counts[name]}." for name, n in theirs.items() if n != counts[name]
            ]
            if statistics.median(ours[name] for name in times) > statistics.median(times.values()):
                faults.append(f"{peer} is faster.")
    print("", *faults, sep="\n")
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
