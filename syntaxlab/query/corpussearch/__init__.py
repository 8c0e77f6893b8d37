"""The engine for CorpusSearch's query files, on bracketed trees."""
