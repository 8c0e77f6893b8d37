"""Training parsers, and the models that segment and tag for them. Notebook 03 reaches it through `stages.train`."""
