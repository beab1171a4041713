"""The state of a world and the tick that advances it.

`world`, `animal`, `cell`, `target`, `streams` and `tick` are compiled together with the plugins.
The other modules are ordinary Python that lays out, links and drives them.
"""
