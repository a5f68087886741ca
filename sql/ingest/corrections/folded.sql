-- The word of each text, in their order. Reads texts.
SELECT folded(text, $folding) AS word FROM texts
