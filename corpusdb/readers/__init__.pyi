from .batch import TextBatch as TextBatch, TokenBatch as TokenBatch
from .column_types import ColumnTypes as ColumnTypes
from .files import find_files as find_files
from .options import ReadOptions as ReadOptions
from .reading import read as read, read_frame as read_frame
from .registry import FORMATS as FORMATS
from .sheets import read_csv_rows as read_csv_rows, read_sheet as read_sheet
from .source import read_lines as read_lines
