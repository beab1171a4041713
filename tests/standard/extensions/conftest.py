import pytest

from ecology.testing import TinyWorld


@pytest.fixture(scope="session")
def tiny():
    """Return a maker of tiny worlds with some parts enabled. `section__key` gives a setting."""

    def make(text, *enable, animals=None, rng=0, plugins=(), **keys):
        overrides = {"enable": list(enable), "camouflage.enabled": False}
        overrides |= {key.replace("__", "."): value for key, value in keys.items()}
        return TinyWorld(text, animals=animals, overrides=overrides, rng=rng, plugins=plugins)

    return make


@pytest.fixture(scope="session")
def rules_of():
    """Return a function that gives an animal's rules by behaviour, in order."""
    return lambda animal: {rule.behaviour: rule for rule in animal.rules}
