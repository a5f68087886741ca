"""The state machine: random commands on a database, each followed by a comparison with a plain Python model."""
