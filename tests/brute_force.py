"""Random Grew requests, each clause with its meaning as a function, and a matcher that tries every assignment.

It shares no code with the engine.
"""

import operator
from dataclasses import dataclass
from itertools import combinations, product

from hypothesis import strategies as st

from syntaxlab.dependency.trees import Tree
from tests.helpers import head_lists

SIGNS = {"=": operator.eq, "<>": operator.ne, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


class Graph:
    def __init__(self, tree):
        self.nodes = range(len(tree) + 1)
        self.edges = {(head, n): tree.relations[n - 1] for n, head in enumerate(tree.heads, 1) if head in self.nodes}
        self.features = [{"form": "__0__"}]
        for word in tree:
            pairs = dict(pair.split("=") for pair in word.features.split("|") if pair != "_")
            self.features.append({"form": word.form, "upos": word.tag, **pairs})
        self.comments = tree.comments
        self.paths = set(self.edges)
        for via, a, b in product(self.nodes, repeat=3):
            if (a, via) in self.paths and (via, b) in self.paths:
                self.paths.add((a, b))

    def is_cyclic(self):
        return any((n, n) in self.paths for n in self.nodes)

    def is_forest(self):
        return not self.is_cyclic()

    def is_tree(self):
        return all((0, n) in self.paths for n in self.nodes[1:])

    def is_projective(self):
        return not any(cross(one, other) for one, other in combinations(self.edges, 2))


def cross(one, other):
    return len({*one, *other}) == 4 and sum(min(one) < n < max(one) for n in other) == 1


@st.composite
def trees(draw):
    """Mostly valid trees, and some with cycles, several roots or no heads."""
    size = draw(st.integers(1, 6))

    def column(*cells):
        return draw(st.lists(st.sampled_from(cells), min_size=size, max_size=size))

    return Tree(
        sent_id="s",
        heads=draw(head_lists(size)) if draw(st.integers(0, 3)) else column(*range(-1, size + 1)),
        relations=column("obj", "nsubj", "nsubj:pass"),
        forms=column("a", "ab", "B"),
        tags=column("NOUN", "VERB"),
        features=column("_", "Case=Nom", "Case=Acc|Person=1", "Person=3"),
        comments=draw(st.sampled_from([{}, {"year": "1700"}, {"year": "1900"}])),
    )


FEATURES = {
    "": lambda f: True,
    "upos": lambda f: "upos" in f,
    "upos=NOUN": lambda f: f.get("upos") == "NOUN",
    "!Case": lambda f: "Case" not in f,
    "Case<>Nom": lambda f: f.get("Case") == "Acc",
    "Case=Nom|Acc, upos=VERB": lambda f: "Case" in f and f["upos"] == "VERB",
    'form=re"a.*"': lambda f: f["form"].startswith("a"),
    "form=/.?b/i": lambda f: f["form"] in ("ab", "B"),
    "upos=VERB]|[Person=3": lambda f: f.get("upos") == "VERB" or f.get("Person") == "3",
}
ARROWS = {
    "->": {"obj", "nsubj", "nsubj:pass"},
    "-[nsubj]->": {"nsubj"},
    "-[obj|nsubj]->": {"obj", "nsubj"},
    "-[^obj]->": {"nsubj", "nsubj:pass"},
    "-[1=nsubj]->": {"nsubj", "nsubj:pass"},
    "-[!2]->": {"obj", "nsubj"},
    "-[1<>obj, 2=*]->": {"nsubj:pass"},
}


def node_clause(chance, x):
    written = chance.choice(list(FEATURES))
    return f"{x} [{written}]", lambda g, m: FEATURES[written](g.features[m[x]])


def edge_clause(chance, name, x, y):
    arrow = chance.choice(["->", *ARROWS])
    return f"{name}: {x} {arrow} {y}", lambda g, m: g.edges.get((m[x], m[y])) in ARROWS[arrow]


def constraint(chance, nodes, edges):
    x, y = chance.sample(nodes, 2) if len(nodes) > 1 and chance.random() < 0.95 else nodes[:1] * 2
    sign, number, arrow = chance.choice(list(SIGNS)), chance.randint(-2, 3), chance.choice(list(ARROWS))
    holds, labels = SIGNS[sign], ARROWS[arrow]

    def both(name, test):
        return lambda g, m: (
            all(name in g.features[m[n]] for n in (x, y)) and test(*(g.features[m[n]][name] for n in (x, y)))
        )

    choices = [
        node_clause(chance, x),
        (f"{x} < {y}", lambda g, m: m[x] + 1 == m[y]),
        (f"{x} << {y}", lambda g, m: m[x] < m[y]),
        (f"{x} >> {y}", lambda g, m: m[x] > m[y]),
        (f"{x} ->> {y}", lambda g, m: (m[x], m[y]) in g.paths),
        (f"delta({x},{y}) {sign} {number}", lambda g, m: holds(m[y] - m[x], number)),
        (f"length({x},{y}) {sign} {number}", lambda g, m: holds(abs(m[y] - m[x]), number)),
        (f"{x}.__id__ < {y}.__id__", lambda g, m: m[x] < m[y]),
        (f"{x}.upos = {y}.upos", both("upos", operator.eq)),
        (f"{x}.Case <> {y}.Case", both("Case", operator.ne)),
        (f"{x}.Person {sign} {y}.Person", both("Person", holds)),
        (f"* {arrow} {x}", lambda g, m: any(g.edges.get((n, m[x])) in labels for n in g.nodes)),
        (f"{x} {arrow} *", lambda g, m: any(g.edges.get((m[x], n)) in labels for n in g.nodes)),
        (f"meta.year {sign} 1700", lambda g, m: "year" in g.comments and holds(int(g.comments["year"]), 1700)),
    ]
    if edges:
        e, f = chance.sample(list(edges), 2) if len(edges) > 1 else list(edges) * 2

        def at(edge, m):
            return m[edges[edge][0]], m[edges[edge][1]]

        choices += [
            (f"{x} << {e}", lambda g, m: min(at(e, m)) < m[x] < max(at(e, m))),
            (f"{e}.delta {sign} {number}", lambda g, m: holds(at(e, m)[1] - at(e, m)[0], number)),
            (f"{e}.label = {f}.label", lambda g, m: g.edges.get(at(e, m)) == g.edges.get(at(f, m))),
            (f"{e} >< {f}", lambda g, m: cross(at(e, m), at(f, m))),
            (f"{e} <> {f}", lambda g, m: max(at(e, m)) <= min(at(f, m)) or max(at(f, m)) <= min(at(e, m))),
            (f"{e} << {f}", lambda g, m: covered(at(e, m), at(f, m))),
        ]
    return chance.choice(choices)


def covered(one, other):
    return set(range(min(one), max(one) + 1)) < set(range(min(other), max(other) + 1))


@dataclass
class Item:
    keyword: str
    nodes: list
    clauses: list

    def __str__(self):
        return f"{self.keyword} {{ {'; '.join([*(f'{n} []' for n in self.nodes), *(c for c, _ in self.clauses)])} }}"

    def extensions(self, graph, given):
        for nodes in product(graph.nodes, repeat=len(self.nodes)):
            found = given | dict(zip(self.nodes, nodes, strict=True))
            plain = [node for name, node in found.items() if not name.endswith("$")]
            if len(set(plain)) == len(plain) and all(holds(graph, found) for _, holds in self.clauses):
                yield found


def item(chance, keyword, letters, known, edges):
    """`edges` gains the item's own."""
    new = [letter + chance.choice(["", "", "", "$"]) for letter in letters]
    nodes, clauses = [*known, *new], []
    for node in new:
        if len(nodes) > 1 and chance.random() < 0.45:
            ends = chance.sample([node, chance.choice([n for n in nodes if n != node])], 2)
            edges[name := f"e{node[0]}"] = ends
            clauses.append(edge_clause(chance, name, *ends))
    clauses += [constraint(chance, nodes, edges) for _ in range(chance.randint(0, 2))]
    chance.shuffle(clauses)
    return Item(keyword, new, clauses)


class RandomRequest:
    def __init__(self, chance):
        edges = {}
        self.pattern = item(chance, "pattern", "ABCD"[: chance.choice([1, 2, 2, 3, 3, 3, 4])], [], edges)
        self.filters = [
            item(
                chance, chance.choice(["with", "without"]), "XY"[: chance.randint(0, 2)], self.pattern.nodes, {**edges}
            )
            for _ in range(chance.choice([0, 0, 1, 2]))
        ]
        shapes = ["tree", "forest", "cyclic", "projective"]
        self.shapes = [(chance.choice(shapes), chance.random() < 0.5)] if chance.random() < 0.25 else []

    def __repr__(self):
        shapes = [f"global {{ {'is' if wanted else 'is_not'}_{shape} }}" for shape, wanted in self.shapes]
        return "\n".join([*map(str, self.filters), str(self.pattern), *shapes])

    def matches(self, trees):
        """The tree's index and each node's ID, in the order of the text."""
        return [
            [index, *found.values()]
            for index, graph in enumerate(map(Graph, trees))
            if all(getattr(graph, f"is_{shape}")() == wanted for shape, wanted in self.shapes)
            for found in self.pattern.extensions(graph, {})
            if all(any(one.extensions(graph, found)) == (one.keyword == "with") for one in self.filters)
        ]
