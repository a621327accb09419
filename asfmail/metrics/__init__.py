"""Metrics, periods and coverage."""
