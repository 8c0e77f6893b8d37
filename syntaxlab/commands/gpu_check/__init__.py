"""`syntaxlab check-gpu`: a reduced study of each paper, and the checks round it."""
