"""The parts of an event's recap: its timeline, its links, and keeping names out of it."""
