"""Times ingate beside its peers on dirty files. Run it with `make bench`."""
