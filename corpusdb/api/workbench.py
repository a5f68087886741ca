"""The workbench in the browser."""

from typing import Annotated

from corpusdb import web
from corpusdb.api import parameters as p
from corpusdb.api.base import Base
from corpusdb.options import Option, command


class Serving(Base):
    @command(p.START, "serve db")
    def serve(
        self,
        *,
        port: Annotated[
            int | None, Option("The port to listen on. Default: 8470, or any free one.", "N", 0, 65535)
        ] = None,
        no_browser: Annotated[bool, Option("Only print the address.")] = False,
    ) -> None:
        """Open the workbench in a browser, on this database or a new one.

        It prints its address, answers on this machine alone, and runs until Ctrl-C.
        """
        options = self._store.options
        database = type(self)(self.path, memory=f"{options.memory / 1000}kB", show_sql=options.show_sql, confined=True)
        web.serve(database, port, open_browser=not no_browser)

    def names(self, *, corpus: str | None = None) -> dict[str, list[str]]:
        """List the database's contents by name: `corpora`, `dictionaries`, `spaces`, and the spaces you `counted`.

        With `corpus`, the spaces are only those that were made from it.
        """
        if self.state is None:
            return {"corpora": [], "spaces": [], "counted": [], "dictionaries": []}
        with self._store.lease() as manifest:
            return {
                "corpora": list(manifest.corpora),
                "spaces": [name for name, each in manifest.spaces.items() if corpus in (None, each.info.get("corpus"))],
                "counted": manifest.counted_spaces(corpus),
                "dictionaries": list(manifest.dictionaries),
            }
