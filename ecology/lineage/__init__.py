"""Censuses, the identity of species from one census to the next, and the lineage graph."""
