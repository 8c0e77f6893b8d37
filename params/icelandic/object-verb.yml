format: 1
title: Object before verb
language: is
definition: An object between the auxiliary and the main verb, as in "hann hefur bókina lesið" (he has the book read),
  against one after the verb, as in "hann hefur lesið bókina".
envelope: objects that follow an auxiliary of their verb
token: O
variants:
  object first: pattern { V -[aux]-> A; V -[obj]-> O; A << O; O << V }
  verb first: pattern { V -[aux]-> A; V -[obj]-> O; A << O; V << O }
traps:
  - Negative and quantified objects, such as "ekkert" (nothing), still stand before the verb today.
  - A parser that learnt from modern text takes many objects before the verb for subjects.
