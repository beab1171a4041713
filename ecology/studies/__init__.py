"""Published studies: running their experiments, judging their claims, and reporting both."""
