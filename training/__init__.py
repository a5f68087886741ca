"""Train the adapters that corpusdb ships. `make adapters` runs `python -m training`."""
