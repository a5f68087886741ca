from .bars import terminal_bar as terminal_bar
from .formats import as_dicts as as_dicts, as_html as as_html, render as render
from .latex import as_latex as as_latex
from .parquet import write_parquet as write_parquet
from .spreadsheet import as_csv as as_csv, unguarded as unguarded
from .text import (
    markdown_text as markdown_text,
    printable as printable,
    printable_lines as printable_lines,
    shown as shown,
)
from .workbook import as_workbook as as_workbook
