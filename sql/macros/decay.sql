-- The weight of a token at a distance, in a window of `size` tokens on that side.
CREATE OR REPLACE MACRO decayed(decay, distance, size) AS
CASE decay
    WHEN 'harmonic' THEN 1 / abs(distance)
    WHEN 'linear' THEN (size + 1 - abs(distance)) / size
    ELSE 1.0
END;
