"""The subsumption brain.

`subsumption` chooses what to do, `ranking` learns the order of the behaviours, `clauses` learns
when each applies, and both rest on the statistics in `tables`.
"""
