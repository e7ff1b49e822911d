"""The two papers as published, to compare the default methods with."""
