"""A module for each shape of table, which defines SHAPE."""
