"""Events, and the people who took part in them."""
