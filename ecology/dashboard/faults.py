"""What a page is told when something fails."""

import logging

from ecology.errors import EcologyError


def fault_text(error: Exception) -> str:
    """Return an error in words. One that is no mistake of the user's is also logged."""
    if isinstance(error, EcologyError):
        return str(error)
    logging.getLogger(__name__).error("The dashboard met a fault.", exc_info=error)
    return f"{type(error).__name__}: {error}"
