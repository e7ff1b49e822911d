"""Conversations: grouping posts into them, quoting a headline, and choosing the stories to tell."""
