"""Turns plain Python functions over rows of memory into one cached, checked, compiled function.

It knows nothing of animals. Nothing that runs functions uncompiled imports Numba.
"""
