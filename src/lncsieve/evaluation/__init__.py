"""Measuring models: metrics, significance, joint prediction and degraded input."""
