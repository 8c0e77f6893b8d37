// "do not fear"
define: verbs.def
node: IP*
query: (IP-IMP* iDoms DOI) AND (IP-IMP* iDoms NEG) AND (IP-IMP* iDoms infinitive)
   AND (DOI precedes NEG) AND (NEG precedes infinitive)
