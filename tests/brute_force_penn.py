"""Random CorpusSearch queries on random trees, and a matcher that lists every match of every call.

It shares no code with the engine. A match is a boundary (None for a call about the sentence) and the named nodes.
"""

import re
from fnmatch import fnmatchcase
from itertools import product

PHRASES, TAGS, WORDS = ["IP", "IP-SUB", "NP", "NP", "NP-1", "CODE"], ["N", "N", "V", "D", ","], ["a", "b", ",", "*T*-1"]
PATTERNS = ["IP*", "IP*", "NP*", "NP*", "N*", "N", "V|D", "a|b", "*", "$ROOT", "[1]N*", "[2]N*", "[3]N*"]
ONE_CHILD = ["iDomsFirst", "iDomsLast", "iDomsOnly", "iDomsNumber 2"]
DOWNWARDS = ["iDoms", "Doms", "iDomsMod NP", *ONE_CHILD]
BINARY = [*DOWNWARDS, "iDoms", "iDoms", "Precedes", "iPrecedes", "hasSister", "CCommands", "sameIndex", "hasLabel"]
UNARY = ["exists", "isRoot", "iDomsTotal 2", "iDomsTotal< 3", "DomsWords> 1", "DomsWords< 3"]


class Node:
    def __init__(self, label, children=()):
        self.label, self.children, self.parent = label, list(children), None
        for child in children:
            child.parent = self

    def __str__(self):
        return f"({self.label} {' '.join(map(str, self.children))})" if self.children else self.label

    def below(self):
        return [node for child in self.children for node in (child, *child.below())]

    def above(self):
        return [self.parent, *self.parent.above()] if self.parent else []

    @property
    def ignored(self):
        return self.label in ("CODE", ",") or any(not one.children and one.ignored for one in self.children)

    @property
    def kept(self):
        return [child for child in self.children if not child.ignored]


def random_tree(chance, number):
    def node(depth, labels=PHRASES):
        if depth and (depth > 2 or chance.random() < 0.55):
            return Node(chance.choice(TAGS), [Node(chance.choice(WORDS))])
        return Node(chance.choice(labels), [node(depth + 1) for _ in range(chance.randint(1, 3))])

    return Node("", [node(0, ["IP", "IP", "NP"]), Node("ID", [Node(f"T,{number}")])])


def random_query(chance, depth=0):
    """("call", x, function, y), ("NOT", part), or ("AND" or "OR", parts...)."""
    if depth > 1 or chance.random() < (0.65 if depth else 0.2):
        x, y = chance.sample(sorted(set(PATTERNS)), 2) if chance.random() < 0.3 else chance.sample(PATTERNS, 2)
        if x == y or chance.random() < 0.15:
            function = chance.choice(UNARY)
            return "call", "!" * (function in UNARY[:2] and chance.random() < 0.3) + x, function, None
        negated = chance.choice("xy----")
        return "call", "!" * (negated == "x") + x, chance.choice(BINARY), "!" * (negated == "y") + y
    operator = chance.choice(["AND", "AND", "AND", "OR", "NOT"])
    return operator, *(random_query(chance, depth + 1) for _ in range(1 if operator == "NOT" else chance.randint(2, 3)))


def written(query):
    kind, *parts = query
    if kind == "call":
        return f"({' '.join(filter(None, parts))})"
    return f"(NOT {written(parts[0])})" if kind == "NOT" else f"({f' {kind} '.join(map(written, parts))})"


class Matcher:
    def __init__(self, top, boundary):
        self.top, self.nodes = top, [top, *top.below()]
        self.boundaries = [node for node in self.nodes if node.children and self.has_label(node, boundary)]

    def hits(self, query):
        return {self.nodes.index(boundary or self.nodes[1]) for boundary, _ in self.joined([(None, {})], query)}

    def coded(self, query):
        """For each boundary phrase, whether the query holds of it."""
        found = {boundary for boundary, _ in self.joined([(None, {})], query)}
        return [bool({node, None} & found) for node in self.boundaries if node.children[0].children]

    def joined(self, matches, query):
        kind, *parts = query
        if kind == "OR":
            return [match for part in parts for match in self.joined(matches, part)]
        if kind == "AND":
            for part in parts:
                matches = self.joined(matches, part)
            return matches
        if kind == "NOT":
            found = {boundary for boundary, _ in self.joined([(None, {})], parts[0])}
            own = [(node, {}) for node in self.boundaries if not {node, None} & found]
        else:
            own = list(self.call(*parts))
        return [match for left, right in product(matches, own) if (match := pair(left, right))]

    def has_label(self, node, pattern):
        if pattern in ("$ROOT", "$METAROOT"):
            return node is self.nodes[pattern == "$ROOT"]
        return bool(node.label) and any(fnmatchcase(node.label, one) for one in pattern.split("|"))

    def listed(self, argument):
        pattern = re.sub(r"^!?(\[\d\])?", "", argument)
        return [node for node in self.nodes if self.has_label(node, pattern) and not node.ignored]

    def boundary(self, *nodes):
        holding = (one for one in reversed(self.boundaries) if all(one in [node, *node.above()] for node in nodes))
        return next(holding, "none") if all(nodes) else "none"

    def call(self, x, function, y):
        xs, ys = self.listed(x), self.listed(y or x)
        if function == "isRoot":
            return [(None, {x: self.nodes[1]})] if (self.nodes[1] in xs) != (x[0] == "!") else []
        if x[0] == "!" and function == "exists":
            return [(one, {x: one.below()[-1]}) for one in self.boundaries if not set(one.below()) & set(xs)]
        if y is None:
            found = [(self.boundary(node), {x: node}) for node in xs if counts(node, function)]
        elif x[0] == "!" and function in ("Doms", "Precedes", "iPrecedes", "hasSister", "CCommands"):
            alone = [node for node in ys if not any(self.holds(other, function, node) for other in xs)]
            found = [(at, {x: other, y: node}) for node in alone for at, other in self.without_x(function, node)]
        elif y[0] == "!" and function not in (*ONE_CHILD, "sameIndex", "hasLabel"):
            found = [(at, {x: node, y: other}) for node in xs for at, other in self.without_y(node, function, ys)]
        else:
            xs, ys = ([n for n in self.nodes if (n in own) != (a[0] == "!")] for a, own in ((x, xs), (y, ys)))
            pairs = [(a, b) for a, b in product(xs, ys) if self.holds(a, function, b)]
            found = [(self.boundary(a, b), {x: a, y: b}) for a, b in pairs]
        return [match for match in found if match[0] != "none" or function == "sameIndex"]

    def without_x(self, function, y):
        if function == "Precedes":
            before = self.nodes[self.nodes.index(y) - 1]
            return [(self.boundary(before.parent, y.parent), before)]
        if function == "iPrecedes":
            return [(self.boundary(y, beside(y, -1)), y)]
        return [(self.boundary(y if function == "Doms" else y.parent), y)]

    def without_y(self, x, function, ys):
        boundary = self.boundary(x if function in DOWNWARDS else x.parent)
        if function == "Precedes" and boundary != "none":
            ys = [y for y in ys if boundary in y.above()]
        if any(self.holds(x, function, y) for y in ys) or (function == "iDoms" and not x.kept):
            return []
        if function == "iPrecedes":
            return [(self.boundary(x, beside(x, 1)), x)]
        return [(boundary, x.kept[-1] if function == "iDoms" else [x, *x.below()][-1] if function in DOWNWARDS else x)]

    def holds(self, x, function, y):
        match function.split()[0]:
            case "iDoms":
                return y.parent is x
            case "Doms":
                return x in y.above()
            case "iDomsMod":
                return x in y.above() and set(y.above()[: y.above().index(x)]) <= set(self.listed("NP"))
            case "iDomsFirst" | "iDomsLast" | "iDomsOnly" | "iDomsNumber":
                places = {"iDomsFirst": x.kept[:1], "iDomsLast": x.kept[-1:], "iDomsOnly": x.kept}
                return places.get(function, x.kept[1:2]) == [y]
            case "Precedes":
                return self.nodes.index(x) < self.nodes.index(y) and x not in y.above()
            case "iPrecedes":
                node = beside(x, 1)
                while node and node is not y:
                    node = node.kept[0] if node.kept else None
                return node is y
            case "hasSister":
                return x is not y and x.parent is y.parent
            case "CCommands":
                branching = [node for node in x.above() if len(node.children) > 1][:1]
                return bool(set(branching) & set(y.above())) and x not in [y, *y.above()] and y not in x.above()
            case "sameIndex":
                return x is not y and x.label.endswith("-1") and y.label.endswith("-1")
        return x is y


def beside(node, step):
    for own in [node, *node.above()][:-1]:
        sisters = own.parent.children[::step]
        if later := [one for one in sisters[sisters.index(own) + 1 :] if not one.ignored]:
            return later[0]
    return None


def counts(node, function):
    if function == "exists":
        return True
    words = [one for one in node.below() if not one.children and one.label[0] not in ",*"]
    words = [one for one in words if one.parent.label not in ("CODE", ",")]
    number, limit = len(words if "Words" in function else node.kept), int(function[-1])
    return 0 < number < limit if "<" in function else number > limit if ">" in function else number == limit


def pair(left, right):
    """Two matches as one, or None."""
    (boundary, known), (own, new) = left, right
    if any(known[name] is not node for name, node in new.items() if name in known):
        return None
    rivals = [(a, b) for a, b in product(known | new, new) if a != b and a[0] == b[0] == "[" and a[3:] == b[3:]]
    if any((known | new)[a] is new[b] for a, b in rivals):
        return None
    order = list(known)
    confined = any(a in known and (b not in known or order.index(a) < order.index(b)) for a, b in rivals)
    crosses = boundary and set(known) & set(new) and not confined
    if crosses or (own != "none" and (None in (boundary, own) or boundary is own)):
        return boundary or own, known | new
    return None
