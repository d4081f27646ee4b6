"""Shares deals out among threads or a Dask cluster, and saves the totals so that a study can be resumed."""
