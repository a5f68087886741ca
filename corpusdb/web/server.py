"""Run the workbench on this machine's loopback address."""

import secrets
import socket
import webbrowser
from contextlib import suppress

import uvicorn

from corpusdb.errors import CorpusdbError
from corpusdb.progress import log
from corpusdb.web.app import Workbench
from corpusdb.web.declarations import Database
from corpusdb.web.guards import Guard

USUAL_PORT = 8470  # kept from one run to the next where it is free, so that bookmarks work


class Server(uvicorn.Server):
    """The workbench's HTTP server. It binds its port when created, and serves requests during `run`."""

    def __init__(self, database: Database, port: int | None) -> None:
        self.listener, token = _listen(port), secrets.token_urlsafe(24)
        port = self.listener.getsockname()[1]
        self.address = f"http://127.0.0.1:{port}/?token={token}"
        self.workbench = Workbench(database)
        app = Guard(self.workbench.app, token, port)
        super().__init__(uvicorn.Config(app, log_level="error", lifespan="off", ws="none", proxy_headers=False))

    def run(self, sockets: list[socket.socket] | None = None) -> None:
        with self.listener, suppress(KeyboardInterrupt):
            super().run([self.listener])

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self.workbench.jobs.close()
        await super().shutdown(sockets)


def serve(database: Database, port: int | None, open_browser: bool) -> None:
    server = Server(database, port)
    print(server.address, flush=True)
    log.info("The workbench on %s is open at that address. Ctrl-C stops it.", database.path)
    if open_browser:
        webbrowser.open(server.address)
    server.run()


def _listen(port: int | None) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listen(0)
        raise CorpusdbError(
            f"Port {port} is in use or closed to you. Choose another --port, or leave it out."
        ) from error
