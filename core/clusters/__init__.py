"""Grouping tags into topics, applying curators' decisions, and tracking clusters over time."""
