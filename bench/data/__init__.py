"""Seeded data in every format, and the schemas and C++ structs that go with it."""
