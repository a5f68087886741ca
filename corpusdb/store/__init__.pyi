from . import history, removal, shards, spellings, subcorpora, summary, views
from .checking import check_database as check_database
from .compaction import compact as compact
from .directory import Store as Store
from .labels import replace_labels as replace_labels
from .manifest import Manifest as Manifest, check_name as check_name
from .queries import is_complete as is_complete, only_reads as only_reads
from .scope import Scope as Scope
from .sql import SqlOptions as SqlOptions, parse_memory as parse_memory
