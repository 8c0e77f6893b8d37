"""A widget to edit a query and read its hits. Nothing here waits for the user."""

from pathlib import Path

import ipywidgets as widgets

from syntaxlab.errors import UserError
from syntaxlab.query import QUERIES, Found, Treebank, parse_query, read_query
from syntaxlab.views.html import error_html
from syntaxlab.views.tokens import concordance_html, hit_html

_PAGE = 10


def search_box(treebank: Treebank, query: str | Path = QUERIES / "do-not.q") -> widgets.Widget:
    """Begin with this query file, edit it, and press Search. The file itself is not changed."""
    return SearchBox(treebank, Path(query)).widget


class SearchBox:
    def __init__(self, treebank: Treebank, path: Path) -> None:
        self._treebank, self._folder = treebank, path.parent
        self._found: Found | None = None
        self.text = widgets.Textarea(read_query(path).text, rows=7, layout={"width": "100%"})
        self.text.add_class("syntaxlab-query")
        self.button = widgets.Button(description="Search", button_style="primary")
        self.hit = widgets.BoundedIntText(1, min=1, max=1, description="Hit", layout={"width": "180px"})
        self.whole = widgets.Checkbox(description="Whole tree", indent=False, layout={"width": "max-content"})
        self.status, self.hits, self.tree = widgets.HTML(), widgets.HTML(), widgets.HTML()
        style = widgets.HTML("<style>.syntaxlab-query textarea {font-family: monospace}</style>")
        controls = widgets.HBox([self.button, self.hit, self.whole], layout={"flex_flow": "row wrap"})
        self.widget = widgets.VBox([style, self.text, controls, self.status, self.tree, self.hits])
        self.button.on_click(lambda _: self._search())
        for control in (self.hit, self.whole):
            control.observe(lambda _: self._show(), "value")
        self._search()

    def _search(self) -> None:
        try:
            self._found = found = self._treebank.search(parse_query(self.text.value, folder=self._folder), quiet=True)
            self.status.value = f"<b>{found!r}</b>" + "".join(error_html(f"Warning: {text}") for text in found.warnings)
        except UserError as error:  # JupyterLab would hide it in its log
            self._found, self.status.value = None, error_html(str(error))
        self.hit.value, self.hit.max = 1, max(1, self._found.hits if self._found else 0)
        self._show()

    def _show(self) -> None:
        self.hits.value = self.tree.value = ""
        if self._found and self._found.hits:
            table, at = self._found.table, self.hit.value - 1
            hit = table.iloc[at]
            tree = self._treebank.tree(hit.sent_id, sentence=hit.sentence)
            self.tree.value = hit_html(tree, hit, whole=self.whole.value)
            self.hits.value = concordance_html(table.iloc[at : at + _PAGE])
