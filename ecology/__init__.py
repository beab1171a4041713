"""Ecology: watch, extend and measure how species form.

Names are imported at first use, so that `ecology --help` need not load Mesa or Numba.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
