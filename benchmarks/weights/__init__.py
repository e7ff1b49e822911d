"""Learning the weights in `storage/weights` from a folder of corpora."""
