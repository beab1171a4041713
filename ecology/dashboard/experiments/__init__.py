"""The page on which an experiment is chosen, run and read."""
