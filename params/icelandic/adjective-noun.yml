format: 1
title: Adjective after noun
language: is
definition: An adjective that follows its noun, as in "maður góður" (man good), against "góður maður".
envelope: adjectives that modify a common noun
token: A
variants:
  noun first: pattern { N [upos=NOUN]; A [upos=ADJ]; N -[amod]-> A; N << A }
  adjective first: pattern { N [upos=NOUN]; A [upos=ADJ]; N -[amod]-> A; A << N }
traps:
  - Quantifiers such as "margur" (many) are tagged as adjectives, and move more freely.
