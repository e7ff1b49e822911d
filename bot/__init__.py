"""Use cases and their privacy rules, with Slack and the command line on top."""
