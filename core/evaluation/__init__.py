"""Scoring the default methods beside the papers' on a store's own posts."""
