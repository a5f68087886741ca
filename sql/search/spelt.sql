-- Each text as a search with --match-case compares it: normalised, but with its capitals. Reads typed.
SELECT as_spelt(text) AS spelling FROM typed
