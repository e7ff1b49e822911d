"""Ranking tags for a draft: index posts, retrieve candidate tags, and rank them by features."""
