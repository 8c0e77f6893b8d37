format: 1
title: Subject after verb
language: is
definition: A main clause whose subject follows its verb, as in "þá kom hann" (then came he), against "hann kom".
envelope: subjects of a sentence's main verb, where that has no auxiliary
token: S
variants:
  verb first: |
    pattern { * -[root]-> V; V [upos=VERB]; V -[nsubj]-> S; V << S }
    without { V -[aux]-> * }
  subject first: |
    pattern { * -[root]-> V; V [upos=VERB]; V -[nsubj]-> S; S << V }
    without { V -[aux]-> * }
traps:
  - Narrative has more inversion than other genres.
