"""What the server remembers so that it can carry on after a restart."""
