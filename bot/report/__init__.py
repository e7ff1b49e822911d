"""The digest as one self-contained web page, with activity over time and a map of the tags."""
