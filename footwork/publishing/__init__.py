"""Teams and routines that one user shares with the others, as snapshots with no secrets."""
