INSERT INTO lexicon BY NAME SELECT * EXCLUDE (local_id) FROM new_types
