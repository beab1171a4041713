"""Ecology: watch, extend and measure how species form."""

from ecology.compiler.standalone import compiled

__all__ = ["compiled"]
