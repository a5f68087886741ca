"""Counting, in SQL: windows, pairs and dependency triples."""
