"""The shortest total of dependency distances that any order of a tree's words could have."""

from collections.abc import Sequence

Shape = int  # a rooted tree without order or labels


class Arrangements:
    """Minima for trees, remembered by shape: the same small subtrees occur in most sentences."""

    def __init__(self) -> None:
        self._numbers: dict[tuple[Shape, ...], Shape] = {}
        self._children: list[tuple[Shape, ...]] = []  # the largest first
        self._sizes: list[int] = []
        self._costs: dict[tuple[Shape, bool], int] = {}

    def shape(self, children: Sequence[Sequence[int]], order: Sequence[int]) -> Shape:
        """Of the tree in which each word has these `children`. `order` has the root first, and heads before words."""
        shapes: dict[int, Shape] = {}
        for word in reversed(order):
            shapes[word] = self._join([shapes[child] for child in children[word]])
        return shapes[order[0]]

    def minimum(self, shape: Shape, anchored: bool = False) -> int:
        """Over all orders, by the algorithm of Shiloach (1979) as Esteban and Ferrer-i-Cancho (2017) corrected it.

        An `anchored` tree has one more arc, from its root out of one side, which costs the words that it passes.
        """
        if self._sizes[shape] == 1:
            return 0
        if (shape, anchored) in self._costs:
            return self._costs[shape, anchored]
        children = self._children[shape if anchored else self._centred(shape)]
        sizes, whole = [self._sizes[child] for child in children], self._sizes[shape]
        # Either the largest subtree lies wholly on one side of the rest...
        best = self.minimum(children[0], True) + self.minimum(self._join(children[1:]), not anchored)
        best += whole - sizes[0] if anchored else 1
        # ...or it lies in the middle with the root, and the next largest ones alternate round them.
        for count in range(len(sizes) - 1, 0, -1):
            rest = whole - sum(sizes[: count + 1])
            if count % 2 == anchored and sizes[count] > (sizes[0] + 2) // 2 + (rest + 2) // 2:
                cost = self.minimum(self._join([children[0], *children[count + 1 :]]))
                cost += (count + anchored) // 2 * (rest + sizes[0] + 1) - anchored
                for i in range(1, count + 1):
                    cost += self.minimum(children[i], True) + (i - 1 + anchored) // 2 * sizes[i]
                best = min(best, cost)
                break
        self._costs[shape, anchored] = best
        return best

    def projective_minimum(self, shape: Shape) -> int:
        """Over the orders in which no arcs cross and none covers the root (Gildea and Temperley 2007).

        Subtrees alternate between the sides, the largest outermost, and the arc to the head counts as outside all.
        """
        total, waiting = 0, [(shape, 0)]
        while waiting:
            head, outside = waiting.pop()
            for i, child in enumerate(self._children[head], outside):
                total += 1 + i // 2 * self._sizes[child]
                waiting.append((child, 1))
        return total

    def _join(self, children: Sequence[Shape]) -> Shape:
        key = tuple(sorted(children, key=lambda child: (-self._sizes[child], child)))
        if key not in self._numbers:
            self._numbers[key] = len(self._sizes)
            self._children.append(key)
            self._sizes.append(1 + sum(self._sizes[child] for child in key))
        return self._numbers[key]

    def _centred(self, shape: Shape) -> Shape:
        """The same tree, rooted where no subtree has more than half of the words."""
        while 2 * self._sizes[(children := self._children[shape])[0]] > self._sizes[shape]:
            shape = self._join([*self._children[children[0]], self._join(children[1:])])
        return shape
