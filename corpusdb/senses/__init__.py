"""Word senses: context vectors, their geometry, and learners with and without labels."""
