from .occurrences import Occurrences as Occurrences, target_name as target_name
