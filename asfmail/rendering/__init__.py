"""Terminal tables, escaping, templates and plot helpers."""
