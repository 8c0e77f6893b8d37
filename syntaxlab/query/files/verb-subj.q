// "where came Carpenter unto you?"
define: verbs.def
node: CP*
query: (CP-QUE-MAT* iDoms IP-SUB*) AND (IP-SUB* iDoms fin_verb) AND (IP-SUB* iDoms subject)
   AND (fin_verb precedes subject) AND (IP-SUB* iDoms !nonfinite)
