"""Writing and reading posts, with their authors, channels and tags."""
