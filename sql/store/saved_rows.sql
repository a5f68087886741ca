-- Rows that Python made, on their way to a file.
SELECT * FROM saved_rows
