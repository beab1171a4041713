import numpy as np
import pytest

from ecology_neuro import new_stream


@pytest.fixture
def stream():
    return new_stream(np.random.default_rng(1))
