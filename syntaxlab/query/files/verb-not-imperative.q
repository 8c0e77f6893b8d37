// "fear not"
define: verbs.def
node: IP*
query: (IP-IMP* iDoms imp_verb) AND (IP-IMP* iDoms NEG) AND (imp_verb precedes NEG)
   AND (IP-IMP* iDoms !nonfinite)
