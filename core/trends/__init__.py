"""What was news in a week: topics, the words for them, and talk that has no tag yet."""
