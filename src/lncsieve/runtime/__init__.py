"""Compiled kernels and the workers that run them."""
