-- A 64-bit digest of each text, in their order. Reads texts.
SELECT md5_number_lower(text) AS digest FROM texts
