"""Ranking tags for a draft: remember posts, gather signals for candidates, and weigh them."""
