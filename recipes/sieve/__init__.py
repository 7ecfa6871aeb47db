"""The default model: `python -m recipes.sieve DATA`."""
