"""Reading corpora, drawing the balanced sample, and the tables that describe both."""

from syntaxlab.corpora.profile import count_cells, count_filtered, filtered_examples, length_distribution

__all__ = ["count_cells", "count_filtered", "filtered_examples", "length_distribution"]
