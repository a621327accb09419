"""The public tables. Each table's module has its row class and builds its rows from facts."""
