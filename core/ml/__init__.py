"""Numerical building blocks: a small neural network, and sparse matrix operations."""
