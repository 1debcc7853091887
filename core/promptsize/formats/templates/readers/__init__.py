"""One module for each of this family's formats."""
