// The subject follows the finite verb. Such clauses are set aside before do-not and verb-not are counted.
define: verbs.def
node: IP*
query: (fin_clause iDoms fin_verb) AND (fin_clause iDoms subject) AND (fin_verb precedes subject)
