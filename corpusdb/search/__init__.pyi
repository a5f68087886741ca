from .in_sql import SearchingSession as SearchingSession
from .occurrences import Occurrences as Occurrences, target_name as target_name
from .spans import Spans as Spans
