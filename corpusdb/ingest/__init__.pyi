from . import annotate
from .metadata import (
    MetadataChange as MetadataChange,
    change_metadata as change_metadata,
    describe as describe,
    parse_settings as parse_settings,
)
from .pipeline import IngestOptions as IngestOptions, ingest_inputs as ingest_inputs
from .shard import write_table as write_table
from .sheets import Sheet as Sheet
from .targets import cut_target as cut_target
from .tokenise import Tokeniser as Tokeniser
