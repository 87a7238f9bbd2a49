"""Curves that travel between sites: agreed bins, and the file that holds a curve."""
