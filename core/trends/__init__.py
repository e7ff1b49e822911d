"""What changed in a period: tags on the rise, and names that many wrote without a tag."""
