// "they consider not"
define: verbs.def
node: IP*
query: (fin_clause iDoms fin_verb) AND (fin_clause iDoms NEG) AND (fin_verb precedes NEG)
   AND (fin_clause iDoms !nonfinite)
