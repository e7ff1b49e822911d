"""What each Slack command, button, form and event does. One module for each feature."""
