SELECT hit, "left", "match", "right" FROM lines_around($hits, $window)
ORDER BY hit
