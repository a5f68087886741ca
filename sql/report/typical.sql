SELECT * FROM typical_lines
ORDER BY sense, place
