"""How two tags relate, and the clusters that follow from it."""
