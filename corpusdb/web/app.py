"""The workbench's routes: views, actions, their progress, and downloads."""

import tempfile
from collections.abc import Callable
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any
from urllib.parse import quote

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import FormData
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response, StreamingResponse
from starlette.routing import Route

from corpusdb.errors import CorpusdbError, check_choice
from corpusdb.report import parts
from corpusdb.report.page import file_stem
from corpusdb.web.actions import ACTIONS, Action
from corpusdb.web.forms import HITS, Form, with_labels
from corpusdb.web.html import Templates
from corpusdb.web.jobs import Job, Jobs
from corpusdb.web.pages import Page
from corpusdb.web.uploads import MAX_FILES, saved_uploads
from corpusdb.web.views import VIEWS, Database

PATIENCE = 0.6  # seconds that a request waits for its job before it answers with the progress
_STATIC = Path(__file__).parent / "static"
_DOWNLOADS = {"html": Form("report", HITS, "by"), **dict.fromkeys(["md", "json", "xml"], Form("entry", HITS))}


class Workbench:
    def __init__(self, database: Database) -> None:
        self.database, self.jobs, self.templates = database, Jobs(), Templates(database)
        static = {
            "/style.css": (parts.stylesheet(_STATIC / "workbench.css"), "text/css"),
            "/script.js": (parts.script(_STATIC / "workbench.js"), "text/javascript"),
            "/correcting.js": ((_STATIC / "correcting.js").read_bytes(), "text/javascript"),
            "/icon.svg": ((_STATIC / "icon.svg").read_bytes(), "image/svg+xml"),
        }
        routes = [
            *(Route(path, self.view) for path in VIEWS),
            *(Route(path, Response(content, media_type=kind)) for path, (content, kind) in static.items()),
            Route("/do/{action}", self.act, methods=["POST"]),
            Route("/jobs/{id}", self.follow),
            Route("/jobs/{id}/cancel", self.cancel, methods=["POST"]),
            Route("/download.{suffix}", self.download),
        ]
        handlers: dict[Any, Callable[..., Response]] = dict.fromkeys(
            [CorpusdbError, OSError, HTTPException], self.refuse
        )
        self.app = Starlette(routes=routes, exception_handlers=handlers)

    def view(self, request: Request) -> Response:
        page, query, names = Page(request.url.path), request.query_params, self.database.names()
        job, error = None, None
        try:
            page.read(query, names)
            if "format" in query and page.is_ready:
                return self._csv(page, query["format"])
            if page.is_ready and (names["corpora"] or (page.path == "/history" and self.database.state)):
                job = self.jobs[query["job"]] if "job" in query else self._start(page)
                job.ended.wait(PATIENCE)
        except CorpusdbError as failure:
            error = str(failure)
        is_working = bool(job and not job.ended.is_set())
        error = error or (job.error if job and not is_working else None)
        html = self.templates.view(
            page,
            names=names,
            job=job,
            is_working=is_working,
            error=error and with_labels(error, page.view.fields),
            others=[each for each in self.jobs.running() if each is not job and each.is_slow],
        )
        return HTMLResponse(html, 202 if is_working else 400 if error and page.part != "card" else 200)

    def _start(self, page: Page) -> Job:
        values = page.values | page.bounds
        key = (page.path, repr(values), self.database.state)
        command = page.view.command.as_typed(page.values)
        return self.jobs.start(command, page.url(), partial(page.view.fetch, self.database, values), key)

    def _csv(self, page: Page, format: str) -> Response:
        check_choice("format", format, ["csv"])
        table = page.view.fetch(self.database, page.values)["table"]
        if table is None:
            raise CorpusdbError("This page has no table to download.")
        # Without a byte order mark, Excel does not read the file as UTF-8.
        text = chain(["\ufeff"], table.render_batches("csv"))
        name = file_stem(f"{page.view.title.lower()} {page.values.get('target', '')}") + ".csv"
        return StreamingResponse(text, media_type="text/csv", headers=_attachment(name))

    def download(self, request: Request) -> Response:
        """Respond with a word's report or dictionary entry as a file, in the format that the URL's suffix names."""
        check_choice("kind of file", suffix := request.path_params["suffix"], _DOWNLOADS)
        values = {"target": ""} | _DOWNLOADS[suffix].read(request.query_params, ["token"])
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, f"{file_stem(values['target'])}.{suffix}")
            _DOWNLOADS[suffix].command.call(self.database, values | {"output": file})
            return Response(file.read_bytes(), media_type="application/octet-stream", headers=_attachment(file.name))

    async def act(self, request: Request) -> Response:
        check_choice("action", request.path_params["action"], ACTIONS)
        async with request.form(max_files=MAX_FILES) as form:
            return await run_in_threadpool(self._act, ACTIONS[request.path_params["action"]], form)

    def _act(self, action: Action, form: FormData) -> Response:
        folder = tempfile.TemporaryDirectory(prefix="corpusdb-upload-")
        values = saved_uploads(action.values(form), Path(folder.name))

        def work() -> dict[str, Any]:
            try:
                with folder:
                    table = action.command.call(self.database, values)
            except CorpusdbError as error:
                raise CorpusdbError(with_labels(str(error).replace(f"{folder.name}/", ""), action.fields)) from error
            return {"table": table, "step": self.templates.last_step()}

        return self._progress(self.jobs.start(action.command.name, None, work))

    def follow(self, request: Request) -> Response:
        return self._progress(self.jobs[request.path_params["id"]])

    def _progress(self, job: Job) -> Response:
        has_ended = job.ended.wait(PATIENCE)
        html = self.templates.render("job.html", job=job, has_ended=has_ended)
        return HTMLResponse(html, 202 if not has_ended else 400 if job.error else 200)

    def cancel(self, request: Request) -> Response:
        self.jobs[request.path_params["id"]].cancel()
        return Response(status_code=204)

    def refuse(self, request: Request, error: Exception) -> Response:
        status, message = (error.status_code, error.detail) if isinstance(error, HTTPException) else (400, str(error))
        if status == 404:
            message = "There is no such page. Choose one from the menu above."
        is_page = request.headers.get("sec-fetch-dest") == "document"
        return HTMLResponse(self.templates.render("refusal.html", error=message, is_page=is_page), status)


def _attachment(name: str) -> dict[str, str]:
    return {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name)}"}
