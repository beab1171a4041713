"""Four published studies of learning and evolution."""
