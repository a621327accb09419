"""Rows in memory and on disk: Arrow schemas, scratch space, exports and their migration."""
