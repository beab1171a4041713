"""Scenarios: data that describes a world and what happens to it. Opening one runs no code."""
