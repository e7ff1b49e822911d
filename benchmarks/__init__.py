"""Measurements on real corpora, and the script that learns the shipped weights."""
