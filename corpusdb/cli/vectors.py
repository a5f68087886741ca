"""Dense word vectors."""
