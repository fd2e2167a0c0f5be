"""A module for each suite, which defines CASES."""
