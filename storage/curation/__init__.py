"""What curators decided, declared events and cluster history. None of it can be rebuilt."""
