"""The workbench's routes: views, actions, downloads, and the jobs that run them."""

import shutil
import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from cachetools import LRUCache
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import FormData
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from corpusdb.errors import CorpusdbError, check_choice
from corpusdb.files import upload_folder
from corpusdb.report import parts
from corpusdb.report.page import file_stem
from corpusdb.table import Table
from corpusdb.web import html, results, uploads
from corpusdb.web.actions import ACTIONS
from corpusdb.web.declarations import Database, Values
from corpusdb.web.downloads import DOWNLOADS, TABLE_FORMATS
from corpusdb.web.edits import Edits, parsed_facts, write
from corpusdb.web.jobs import Job, Jobs
from corpusdb.web.pages import Page
from corpusdb.web.views import VIEWS

PATIENCE = 0.6  # seconds that a request waits for its job before it answers with the progress
MAX_EDITING_PAGES = 200
_STATIC = Path(__file__).parent / "static"


class Workbench:
    def __init__(self, database: Database) -> None:
        self.database, self.jobs = database, Jobs()
        self._edits: LRUCache[tuple[Any, ...], Edits] = LRUCache(MAX_EDITING_PAGES)
        self._lock = threading.Lock()
        joined = {
            "/style.css": (parts.stylesheet(_STATIC / "workbench.css"), "text/css"),
            "/script.js": (parts.script(*(_STATIC / name for name in ("work.js", "forms.js"))), "text/javascript"),
        }
        routes = [
            *(Route(path, self.view, methods=["GET", "POST"]) for path in VIEWS),
            *(Route(path, Response(content, media_type=kind)) for path, (content, kind) in joined.items()),
            Mount("/static", StaticFiles(directory=_STATIC)),
            Route("/do/{action}", self.act, methods=["POST"]),
            Route("/download/{name}.{suffix}", self.download, methods=["GET", "POST"]),
            Route("/jobs/{id}", self.follow),
            Route("/jobs/{id}/cancel", self.cancel, methods=["POST"]),
            Route("/jobs/{id}/file", self.file),
        ]
        handlers: dict[Any, Callable[..., Response]] = dict.fromkeys(
            [CorpusdbError, OSError, HTTPException], self.refuse
        )
        self.app = Starlette(routes=routes, exception_handlers=handlers)

    def view(self, request: Request) -> Response:
        page, query, corpora = Page(request.url.path), request.query_params, self.database.names()["corpora"]
        job, shown, error = None, None, None
        try:
            page.read(query, corpora)
            if "format" in query and page.is_ready:
                check_choice("format", query["format"], TABLE_FORMATS)
                name = f"{page.view.title.lower()} {page.values.get('target', '')}"
                work = partial(results.write_table, self.database, self.jobs, page)
                return self._make_file(request, name, query["format"], work)
            if page.is_ready and (corpora or (page.path == "/history" and self.database.state)):
                job = results.start(self.database, self.jobs, page)
                if job.ended.wait(PATIENCE):
                    job.is_told, error = True, job.error
                    shown = None if error else results.shown(self.database, page, job)
        except CorpusdbError as failure:
            error = str(failure)
        is_working = bool(job) and not (shown or error)
        text = html.view(self.database, page, shown, result=job, is_working=is_working, error=error, jobs=self.jobs)
        return HTMLResponse(text, 202 if is_working else 400 if error and page.part != "card" else 200)

    def download(self, request: Request) -> Response:
        name, suffix = request.path_params["name"], request.path_params["suffix"]
        check_choice("download", name, DOWNLOADS)
        download = DOWNLOADS[name]
        check_choice("kind of file", suffix, download.suffixes.split())
        values = download.read(request.query_params, ["token"])
        download.check_required(values)
        run = download.run or download.command.call
        stem = values.get("target", name)
        return self._make_file(request, stem, suffix, lambda file: run(self.database, values | {download.into: file}))

    def _make_file(self, request: Request, name: str, suffix: str, make: Callable[[Path], object]) -> Response:
        """Make a file as a job. A POST is answered with the job's progress, and a GET with the file itself."""
        file = uploads.new_folder() / f"{file_stem(name)}.{suffix}"

        def work() -> dict[str, Any]:
            make(file)
            return {"file": file}

        job = self.jobs.start(Job(title=f"Download {file.name}", folder=file.parent), work)
        if request.method == "POST":
            return self._progress(job)
        job.is_told = job.ended.wait()
        return self._file_of(job)

    def file(self, request: Request) -> Response:
        return self._file_of(self.jobs[request.path_params["id"]])

    def _file_of(self, job: Job) -> Response:
        if not (file := job.result.get("file")):
            raise CorpusdbError(job.error or "This work has made no file.")
        return FileResponse(file, filename=file.name, media_type="application/octet-stream")

    async def act(self, request: Request) -> Response:
        check_choice("action", request.path_params["action"], ACTIONS)
        async with request.form(max_files=uploads.MAX_FILES) as form:
            return await run_in_threadpool(self._queue, request.path_params["action"], form)

    def _queue(self, name: str, form: FormData) -> Response:
        """Queue an action, and answer at once. From here on it needs no open page."""
        action = ACTIONS[name]
        sent, seen = action.values(form), parsed_facts(form.getlist("seen"))
        named = uploads.with_uploads(sent, uploads.own_name)
        typed, folder = action.command.as_typed(named), uploads.new_folder()
        try:
            values = uploads.with_uploads(sent, partial(uploads.save, folder))
        except OSError:
            shutil.rmtree(folder)
            raise
        change: Callable[[], Table] = partial(write, self.database, action, values, typed)
        if name in ("take-back", "bring-back"):
            change = partial(Edits.undo if name == "take-back" else Edits.redo, self._edits_of(form, values))
        elif action.sees:
            change = partial(self._edits_of(form, values).apply, action, values, typed, seen)

        def work() -> dict[str, Any]:
            upload_folder.set(folder)
            return {"table": change()}

        title = action.titled(named)
        job = Job(title=title, action=name, values=named, fields=action.fields, folder=folder, is_quiet=action.is_quiet)
        return self._progress(self.jobs.start(job, work))

    def _edits_of(self, form: FormData, values: Values) -> Edits:
        """The changes that the page which sent a form has made to its word."""
        word = values["target"], values.get("corpus")
        if not form.get("page"):
            return Edits(self.database, *word)
        with self._lock:
            return self._edits.setdefault((form["page"], *word), Edits(self.database, *word))

    async def follow(self, request: Request) -> Response:
        job = self.jobs[request.path_params["id"]]
        has_ended = await run_in_threadpool(job.ended.wait, PATIENCE)
        if has_ended and not await request.is_disconnected():
            job.is_told = True
        return self._progress(job, has_ended)

    def _progress(self, job: Job, has_ended: bool = False) -> Response:
        text = html.render(self.database, "job.html", job=job, has_ended=has_ended)
        return HTMLResponse(text, 202 if not has_ended else 400 if job.error else 200)

    def cancel(self, request: Request) -> Response:
        self.jobs[request.path_params["id"]].cancel()
        return Response(status_code=204)

    def refuse(self, request: Request, error: Exception) -> Response:
        status, message = (error.status_code, error.detail) if isinstance(error, HTTPException) else (400, str(error))
        if status == 404:
            message = "There is no such page. Choose one from the menu above."
        is_page = request.headers.get("sec-fetch-dest") == "document"
        return HTMLResponse(html.render(self.database, "refusal.html", error=message, is_page=is_page), status)
