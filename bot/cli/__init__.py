"""The command line, with one module for each feature."""
