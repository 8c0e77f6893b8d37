// The sentences from which a sample is drawn for correction: all that may hold a negated clause.
// The spellings are there for a "not" that was given another tag.
node: $ROOT
query: (NEG|[Nn][aou]tt?e?|[Nn]o[gu]+hte?|n't exists)
