"""The Mesa model: the clock, the events, and Mesa's views of the engine's memory."""
