// "what name did the fellow tell thee?"
define: verbs.def
node: CP*
query: (CP-QUE-MAT* iDoms IP-SUB*) AND (IP-SUB* iDoms fin_do) AND (IP-SUB* iDoms subject)
   AND (IP-SUB* iDoms nonfinite) AND (fin_do precedes subject) AND (subject precedes nonfinite)
