"""The tables `votes` and `ballots`."""
