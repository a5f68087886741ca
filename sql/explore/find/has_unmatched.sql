SELECT hit FROM unmatched LIMIT 1
