"""Constructions as data files: a Grew request for each variant, and how well the starter parsers find them."""
