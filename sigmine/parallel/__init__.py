"""Runs tasks on threads or on Dask, within the limits of memory and processors."""
