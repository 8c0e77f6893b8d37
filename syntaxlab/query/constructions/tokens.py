"""Finding a construction's tokens in trees."""

import pandas as pd

from syntaxlab.query.constructions.definitions import Construction
from syntaxlab.query.grew.graphs import Graphs
from syntaxlab.query.grew.matching import match


def find_tokens(construction: Construction, graphs: Graphs) -> pd.DataFrame:
    """A row for each token, in the order of the text: `tree`, `node`, `variant`, and `id NAME` for each named node.

    A word counts once, for the first variant that finds it. The IDs are those of the first match of the first
    request that does, and are missing for the nodes that only other requests have.
    """
    found = []
    for variant, requests in construction.variants.items():
        for request in requests:
            matches = match(graphs, request)
            ids = {name: matches[name].astype("Int64") for name in matches.columns if name.startswith("id ")}
            place = {"tree": matches["tree"], "node": matches[f"id {construction.token}"]}
            found.append(pd.DataFrame(place, dtype="int64").assign(variant=variant, **ids))
    tokens = pd.concat(found, ignore_index=True).drop_duplicates(["tree", "node"])
    return tokens[tokens["node"] > 0].sort_values(["tree", "node"], ignore_index=True)  # 0 is the anchor, no word
