"""Sequences in memory: batches, genetic codes, ORFs, k-mers and shuffles."""
