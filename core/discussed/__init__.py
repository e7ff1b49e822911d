"""Finding the earlier conversations that are on the subject of a draft."""
