"""Issue histories, threads and timelines."""
