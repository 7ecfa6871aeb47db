"""Transcripts against a reference annotation: filtering, partners and classes."""
