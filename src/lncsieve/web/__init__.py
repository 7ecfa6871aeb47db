"""The web server: pages and a JSON API over a queue of `predict` jobs."""
