"""Random streams: SplitMix on 62 bits, where Python's integers and the machine's agree."""

MASK = (1 << 62) - 1
STRIDE = 0x1E3779B97F4A7C15


def scramble(state: int) -> int:
    """Return 62 well-mixed bits."""
    state = ((state ^ (state >> 30)) * 0x3F58476D1CE4E5B9) & MASK
    state = ((state ^ (state >> 27)) * 0x14D049BB133111EB) & MASK
    return state ^ (state >> 31)


def stream_for(seed: int, tick: int, place: int) -> int:
    """Return the start of a stream that depends on nothing else, whichever thread asks."""
    return scramble(scramble(scramble((seed + STRIDE) & MASK) ^ tick) ^ place)
