"""The subsumption brain.

`subsumption` takes the turn, and `choosing` picks a behaviour from the `repertoire`, to which
`macros` can add. `learning` hands feedback to `ranking`, which learns the order of the behaviours,
and to `clauses`, which learns when each applies. Both rest on the statistics in `tables`.
"""
