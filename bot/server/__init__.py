"""The long-running process: its connection to Slack, and the jobs that it does unasked."""
