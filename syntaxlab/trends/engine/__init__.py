"""The pooled test: one method for trends in metrics and in rates. docs/statistics.md explains it.

A `response` becomes working values, which `periods` reduces to a few period effects, to which `mixture` fits time.
`series` joins the three, and says when the data cannot answer.
"""
