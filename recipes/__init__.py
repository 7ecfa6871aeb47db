"""Seeded scripts that rebuild every shipped model from a data folder."""
