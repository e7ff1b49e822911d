"""Readers that turn the files people have into records, one module a format."""
