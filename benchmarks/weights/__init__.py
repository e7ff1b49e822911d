"""Learning the weights in `storage/model/weights` from a folder of corpora."""
