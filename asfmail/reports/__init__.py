"""The report, the summary and the plots."""
