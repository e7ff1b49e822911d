"""From a post's text to its tags, words and feature vectors."""
