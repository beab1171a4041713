"""Turns plain Python functions over rows of memory into one cached, checked, compiled function.

It knows nothing of animals. Only `entry`, `linker` and `row_types` import Numba.
"""
