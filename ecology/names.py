"""How names that people type are compared."""

import unicodedata


def fold_name(name: object) -> str:
    """Return a name in one spelling, whatever its letter case and however accents were typed."""
    return unicodedata.normalize("NFC", str(name).strip().casefold())
