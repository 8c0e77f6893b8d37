// "they do not perish"
define: verbs.def
node: IP*
query: (fin_clause iDoms fin_do) AND (fin_clause iDoms NEG) AND (fin_clause iDoms nonfinite)
   AND (fin_do precedes NEG) AND (NEG precedes nonfinite)
