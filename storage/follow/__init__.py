"""Tags followed on social networks: their sources, cursors and copies of posts."""
