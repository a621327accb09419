"""The table `issues`, and the replay of an issue's mail, which issue histories also use."""
