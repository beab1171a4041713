"""A page for each published study. The study supplies all that its page draws."""
