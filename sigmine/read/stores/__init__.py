"""Typed sources: data frames, Arrow, Parquet and workbooks."""
