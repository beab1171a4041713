"""Ecology: watch, extend and measure how species form."""
