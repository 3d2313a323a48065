"""A run's life: start, steer, stop and continue."""
