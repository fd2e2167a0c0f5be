"""Turns a rowcast schema into C structs and descriptors, or into a compiled schema."""
