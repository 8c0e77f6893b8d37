"""The vocabulary that all parts share: metrics, filters, verdicts and the standard columns."""

from collections.abc import Mapping
from types import MappingProxyType

#: The column name of each metric, with its name in figures.
METRICS: Mapping[str, str] = MappingProxyType(
    {
        "mdd": "Mean dependency distance",
        "ndd": "Normalized dependency distance",
        "root_distance": "Root distance",
        "height": "Tree height",
        "height_dependency": "Longest path distance",
        "depth_mean": "Mean depth",
        "depth_var": "Depth variance",
        "tree_degree": "Tree degree",
        "degree_mean": "Mean degree",
        "degree_var": "Degree variance",
        "leaves": "Leaves",
        "crossings": "Crossings",
        "head_final_ratio": "Head-final ratio",
        "head_final_distance": "Head-final distance",
        "random_tree_distance": "Random tree distance",
    }
)

#: The key of each of the paper's five filters, in the order of their use, with what it removes.
FILTERS: Mapping[str, str] = MappingProxyType(
    {
        "capital": "No capital at the start",
        "ending": "No . ? or ! at the end",
        "quotes": "Odd number of quotes",
        "brackets": "Unequal brackets",
        "verb": "No verb",
    }
)

#: Stands in `removed_by` for a sentence over the limit on words.
TOO_LONG = "too_long"

INCREASING, DECREASING, NO_TREND = VERDICTS = ("increasing", "decreasing", "no trend")

#: Trend tests: the paper's on single sentences, and pymannkendall's on period means.
METHODS = ("paper", "means", "means_hamed_rao", "means_yue_wang", "means_pre_whitening", "means_trend_free")

#: The tags and tree of a sentence that came parsed, each with tabs between the words' values.
GIVEN_COLUMNS = ("given_tags", "given_heads", "given_relations")

#: Columns that say which sentence a row is about. No metric or metadata column may take their names.
STANDARD_COLUMNS = (
    *("corpus", "parser", "sent_id", "document", "position", "date", "period", "length", "length_bin"),
    *("text", "tokens", "words", "tags", "heads", "relations", "removed_by", "tagged", "sampled"),
    *GIVEN_COLUMNS,
)

PAPER_BINS = (5, 10, 15, 20, 30, 40, 50, 60, 70)
PAPER_BIN_WIDTH = 3
MAX_WORDS = 500
