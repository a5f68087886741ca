SELECT * FROM lines_around($hits, $window)
ORDER BY hit
