import http.client
import signal
import socket
import subprocess
import sys

import httpx
import pytest

from corpusdb import CorpusdbError
from corpusdb.web.actions import ACTIONS
from corpusdb.web.guards import MAX_UPLOAD
from corpusdb.web.server import Server
from corpusdb.web.views import VIEWS


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a signal")
def test_serve_prints_its_address_first_and_stops_at_ctrl_c(tmp_path):
    command = [sys.executable, "-m", "corpusdb", "serve", str(tmp_path / "new"), "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = process.stdout.readline().strip()
            assert address.startswith("http://127.0.0.1:")
            assert "Start with your texts" in httpx.get(address, trust_env=False, timeout=60).text
        finally:
            process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate(timeout=60)[1]
    assert process.returncode == 0


def test_it_listens_on_loopback_and_names_a_busy_port(site):
    host, port = site.server.listener.getsockname()
    assert (site.server.listener.family, host) == (socket.AF_INET, "127.0.0.1")
    with pytest.raises(CorpusdbError, match="in use"):
        Server(site.database, port)


@pytest.mark.parametrize(
    "path", ["/", "/kwic?target=bank", "/style.css", "/download/entry.md?target=bank", "/?token=wröng"]
)
def test_nothing_is_shown_without_the_token(site, path):
    answer = httpx.get(site.origin + path, trust_env=False)
    assert (answer.status_code, "token" in answer.text, answer.cookies) == (403, True, {})


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.example"},
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_another_site_can_neither_read_nor_write_even_with_the_cookie(site, headers):
    state = site.database.state
    assert site.get("/history", headers=headers).status_code == 403
    assert site.post("/do/undo", headers=headers).status_code == 403
    assert site.get("/do/undo").status_code == 405
    assert site.database.state == state


def test_every_answer_has_a_strict_content_policy_and_the_cookie_is_hidden_from_scripts(site):
    for answer in (site.get("/"), site.get("/nowhere"), site.get("/", headers={"Host": "x"})):
        policy = answer.headers["Content-Security-Policy"]
        assert "default-src 'none'" in policy
        assert "unsafe" not in policy
    assert "HttpOnly; SameSite=Strict" in site.get(site.server.address).headers["Set-Cookie"]


def test_sql_cannot_write_or_read_outside_the_database(site, tmp_path):
    secret, copy = tmp_path / "secret.txt", tmp_path / "copy.csv"
    secret.write_text("hunter" + "2")
    read = f"SELECT content FROM read_text('{secret}')"
    attempts = [
        ("/sql", {"query": query})
        for query in (
            read,
            f"FROM '{site.database.path}/../../{tmp_path.name}/secret.txt'",
            f"COPY (SELECT 1) TO '{copy}'",
            f"COPY (SELECT 1) TO '{site.database.path}/manifest.json'",
            f"SET enable_external_access = true; {read}",
            "CREATE TABLE mine AS SELECT 1",
        )
    ]
    attempts += [("/kwic", {"target": "bank", name: f"({read}) = ''"}) for name in ("where", "by")]
    for path, options in attempts:
        assert "hunter2" not in site.page(path, 400, **options).text_content()
    assert "hunter2" not in site.do("metadata", 400, set=f"leak=({read})")
    assert not copy.exists()
    assert site.database.check()


def test_sql_has_a_time_limit(site, monkeypatch):
    monkeypatch.setattr("corpusdb.store.queries.MAX_CONFINED_SECONDS", 0.2)
    page = site.page("/sql", 400, query="SELECT sum(hash(range)) FROM range(1000000000000)")
    assert "stopped after 0.2 s" in page.xpath("string(//p[@role='alert'])")


def test_no_form_can_name_a_file_on_the_server(site, tmp_path):
    for each in [*VIEWS.values(), *ACTIONS.values()]:
        for field in each.fields.values():
            names_a_place = any(kind in (field.option.metavar or "") for kind in ("FILE", "PATH", "MODEL"))
            assert field.kind in ("file", "select") or not names_a_place, field.name
    site.page("/trends", 400, targets="bank", by="year", plot=str(tmp_path / "plot.png"))
    site.page("/collocates", 400, target="bank", stop_words=__file__)
    assert "uploaded file" in site.do("ingest", 400, paths=__file__)
    assert list(tmp_path.iterdir()) == []


def test_an_upload_cannot_choose_its_path(new_site, tmp_path):
    names = [f"{tmp_path}/a.txt", "../../a.txt", "..\\..\\b.txt"]
    new_site.do("ingest", files=[("paths", (name, f"Text {at}.")) for at, name in enumerate(names)])
    assert sorted(new_site.database.sql("SELECT source FROM documents").to_arrow()[0].to_pylist()) == [
        "a (2).txt",
        "a.txt",
        "b.txt",
    ]
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("header", "status"), [(("Content-Length", MAX_UPLOAD + 1), 413), (("Transfer-Encoding", "chunked"), 411)]
)
def test_an_upload_past_the_limit_is_refused_before_it_is_sent(site, header, status):
    connection = http.client.HTTPConnection(*site.server.listener.getsockname(), timeout=60)
    connection.putrequest("POST", "/do/ingest?" + site.server.address.partition("?")[2])
    connection.putheader(*header)
    connection.endheaders()
    assert connection.getresponse().status == status
    connection.close()
