"""The use cases. Each returns a typed result, which `replies` words for Slack and the terminal."""
