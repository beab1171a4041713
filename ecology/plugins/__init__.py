"""The kinds of part that a plugin can offer, and how a model's parts are found and collected."""
