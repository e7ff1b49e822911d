"""The SQLite store, model snapshots and file importers."""
