"""Collects the posts of followed tags from Mastodon, Misskey and Bluesky."""
