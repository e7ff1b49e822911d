"""The quality measures of docs/quality.md, taken through the command line on real corpora."""
