"""The table `releases`: which versions came out, and whose they are."""
