// A question whose subject precedes the finite verb. It is set aside before do-subj and verb-subj are counted.
define: verbs.def
node: CP*
query: (CP-QUE-MAT* iDoms IP-SUB*) AND (IP-SUB* iDoms subject) AND (IP-SUB* iDoms fin_verb)
   AND (subject precedes fin_verb)
