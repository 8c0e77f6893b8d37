format: 1
title: Possessor before noun
language: is
definition: A possessor that precedes its noun, as in "minn bróðir" (my brother), against "bróðir minn".
envelope: possessors of a common noun
token: P
variants:
  possessor first: pattern { N [upos=NOUN]; N -[nmod:poss]-> P; P << N }
  noun first: pattern { N [upos=NOUN]; N -[nmod:poss]-> P; N << P }
traps:
  - Religious texts, which were often translated, put the possessor first far more often than the sagas do.
