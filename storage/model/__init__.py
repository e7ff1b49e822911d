"""What training derives, and the shipped weights. All of it can be rebuilt."""
