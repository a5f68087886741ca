"""In a browser: no work is lost, and none goes astray."""

import threading

import pytest

from corpusdb import ingest

Keys = pytest.importorskip("selenium.webdriver").Keys
LINES = "tr[data-position]"


@pytest.fixture
def desk(request, browser, visit, copy_site, databases):
    """The page on which lines of bank are corrected, on a database of its own: six lines, or with no `where` all 72."""
    site = copy_site(databases("plain"))
    visit(site, "/correct", target="bank", where=getattr(request, "param", "year < 1903"))
    site.lines = positions(browser)

    def mine():
        browser.settle()
        return {row["position"]: row["sense"] for row in site.database.sql("FROM instances WHERE origin = 'user'")}

    site.mine = mine
    return site


def positions(browser):
    return browser.execute_script(f"return all('{LINES}').map((line) => Number(line.dataset.position))")


def senses(browser):
    return browser.execute_script(f"return all('{LINES} select').map((menu) => menu.value)")


def alert(browser):
    browser.settle()
    text = browser.find("#toasts [role=alert]")[-1].text
    browser.press(Keys.ESCAPE)
    return text


def fill(browser, selector, text):
    field = browser.find(selector)[0]
    browser.execute_script("arguments[0].closest('details')?.setAttribute('open', '')", field)
    field.send_keys(text)


def test_undo_takes_back_this_pages_own_changes_and_never_another_tabs(browser, visit, desk):
    first, tab_a = desk.lines, browser.current_window_handle
    browser.press("1")
    browser.switch_to.new_window("tab")
    try:
        visit(desk, "/correct", target="bank", where="year > 1933")
        theirs = dict.fromkeys(positions(browser)[:3], "2")
        browser.press("u")  # as on any page that has changed nothing
        assert "made no change" in alert(browser)
        browser.press(" ", " ", " ", "2")
        browser.settle()
    finally:
        browser.close()
        browser.switch_to.window(tab_a)
    browser.press("1", "u", "u")  # at once, before the move is saved
    assert desk.mine() == theirs
    assert browser.find(".mine") == []
    browser.press("U")
    assert desk.mine() == theirs | {first[0]: "1"}
    assert positions(browser) == first


def test_an_outdated_page_is_told_that_a_line_or_the_senses_have_changed(browser, desk):
    line, other = desk.lines[0], "1" if senses(browser)[0] == "2" else "2"
    desk.database.label("bank", [line], sense=other)
    browser.press(Keys.ENTER)
    assert "This line has been corrected" in alert(browser)
    assert (desk.mine(), senses(browser)[0]) == ({line: other}, other)

    desk.database.senses("bank", merge="1,2")
    browser.press("2")
    assert "senses of this word have changed" in alert(browser)
    assert (desk.database.sense_names("bank"), len(browser.find(".bin"))) == (["1"], 1)


def test_an_outdated_history_undoes_nothing_and_a_fresh_one_can_undo_and_redo(browser, visit, copy_site, databases):
    def press(button):
        browser.find(f"#{button} button")[0].click()
        browser.switch_to.alert.accept()
        browser.settle()

    site = copy_site(databases("plain"))
    visit(site, "/history")
    site.database.subcorpus("early", where="year < 1910")
    press("undo")
    assert "Only the last step" in alert(browser)
    assert len(site.database.subcorpus()) == 1
    visit(site, "/history")
    for button, saved in (("undo", 0), ("redo", 1)):
        press(button)
        assert len(site.database.subcorpus()) == saved


@pytest.mark.parametrize("desk", [""], indirect=True)
def test_the_keys_act_on_the_lines_that_were_meant_and_next_skips_none(browser, desk):
    from selenium.webdriver import ActionChains

    lines, guessed = desk.lines, senses(browser)
    browser.execute_script(f"one('{LINES} select').focus()")
    other = browser.find(f"{LINES} select")[0].find_element("css selector", "option:not(:checked)")
    other.click()
    browser.press(Keys.ARROW_DOWN, " ", " ", " ", Keys.ENTER)
    assert desk.mine() == {lines[0]: other.get_attribute("value")} | {lines[at]: guessed[at] for at in (1, 2, 3)}

    browser.find(f"{LINES} .left")[4].click()
    ActionChains(browser).key_down(Keys.SHIFT).click(browser.find(f"{LINES} .left")[-1]).key_up(Keys.SHIFT).perform()
    browser.press("1")
    assert sorted(desk.mine()) == sorted(lines)
    browser.find("[rel=next]")[0].click()
    browser.until(lambda: len(browser.find(LINES)) == 22)
    assert sorted(lines + positions(browser)) == desk.database.kwic("bank", labelled="also")["position"]


def test_names_are_just_names_and_a_sense_keeps_its_key_and_colour(browser, desk):
    def bins():
        browser.settle()
        return browser.execute_script("return all('.bin').map((b) => [b.dataset.sense, b.dataset.key, b.className])")

    fill(browser, "#sense-1 [name=name]", "zebra, or not\n")
    assert bins() == [["zebra, or not", "1", "bin c0"], ["2", "2", "bin c1"]]

    browser.find(f"{LINES} .left")[0].click()
    fill(browser, "#new-sense input", "1\n")  # the renamed sense's former name
    browser.press("2", "2")
    assert desk.mine() == dict(zip(desk.lines, "122", strict=False))
    assert [name for name, *_ in bins()] == ["zebra, or not", "2", "1"]

    fill(browser, "#sense-1 [action$=merge] button", "\n")
    assert [name for name, *_ in bins()] == ["2", "1"]


def test_a_phrase_is_labelled_in_the_subcorpus_alone(browser, desk):
    fill(browser, "#phrase [name=query]", "bank lent\tlender\n")
    browser.settle()
    assert desk.database.kwic("bank", sense="lender", show="year")["year"] == [1900, 1900]


def test_uploads_queue_on_the_server_and_their_results_wait(
    browser, visit, copy_site, databases, tmp_path, monkeypatch
):
    def add(name, text, corpus):
        (tmp_path / name).write_bytes(text)
        fill(browser, "#add [name=paths]", str(tmp_path / name))
        browser.find("#add [name=corpus]")[0].clear()
        fill(browser, "#add [name=corpus]", corpus + "\n")

    def is_held_back():
        return not browser.execute_script("return dispatchEvent(new Event('beforeunload', {cancelable: true}))")

    def slow_parse(*_):
        is_parsed.wait(120)
        return site.database.info()

    site, is_parsed = copy_site(databases("plain")), threading.Event()
    monkeypatch.setattr(ingest.annotate, "annotate", slow_parse)
    try:
        visit(site)
        browser.find("#annotate .main")[0].click()
        add("Stück.txt", b"Die Bank steht im Garten.", corpus="")
        assert browser.find("#add [name=corpus]:invalid")  # it asks which corpus
        browser.set_network_conditions(latency=0, download_throughput=-1, upload_throughput=1)
        fill(browser, "#add [name=corpus]", "plays\n")
        assert browser.until(lambda: browser.find("progress[aria-label=Upload]"))
        assert is_held_back()
        browser.set_network_conditions(latency=0, download_throughput=-1, upload_throughput=-1)
        browser.until(lambda: "waiting for “Annotate main”" in browser.find("#toasts")[0].text)
        assert not is_held_back()
        browser.find("#add [name=paths]")[0].clear()
        add("table.csv", b"a,b\n1,2\n", corpus="main")
        browser.until(lambda: len(site.server.workbench.jobs.listed()) == 3)
        browser.get("about:blank")
    finally:
        browser.delete_network_conditions()
        is_parsed.set()
    site.server.workbench.jobs.listed()[-1].ended.wait(120)

    visit(site, "/history")
    assert "went into plays" in browser.find("#toasts")[0].text
    assert browser.find("td code")[0].text == "ingest 'Stück.txt' --corpus plays"
    assert site.database.sql("SELECT source, folder FROM regions WHERE corpus = 'plays'").to_list() == [
        {"source": "Stück.txt", "folder": ""}
    ]
    visit(site, "/jobs")
    failure = browser.find(".jobs [role=alert]")[0].text
    assert (failure.startswith("table.csv"), "“Text column”" in failure, browser.find("#toasts > *")) == (
        True,
        True,
        [],
    )
    assert "Which corpus" in site.do("ingest", 400, files={"paths": ("b.txt", "Noch ein Stück.")})


def test_a_job_that_ends_shows_its_change_and_keeps_what_is_being_typed(
    browser, visit, copy_site, databases, monkeypatch
):
    def slow_parse(*_):
        is_parsed.wait(120)
        return site.database.metadata(set="added=1")

    site, is_parsed = copy_site(databases("plain")), threading.Event()
    monkeypatch.setattr(ingest.annotate, "annotate", slow_parse)
    site.post("/do/annotate")
    try:
        browser.get(site.server.address)
        fill(browser, "#add [name=text_column]", "half a na")
    finally:
        is_parsed.set()
    browser.settle()
    browser.press("me")
    assert "added" in browser.find("#panel")[0].text
    assert browser.find("#add [name=text_column]")[0].get_attribute("value") == "half a name"


def test_an_action_names_its_corpus_and_uses_the_one_shown(browser, visit, copy_site, databases, tmp_path):
    site = copy_site(databases("two"))
    visit(site, "/metadata")
    fill(browser, "#add [name=set]", "stage=1")
    browser.find("[role=search] option[value=plays]")[0].click()
    browser.settle()
    assert browser.find("#add h2")[0].text == "Add metadata to plays"
    browser.find("#add .main")[0].click()
    browser.settle()
    assert {row["corpus"]: "stage" in row["metadata"] for row in site.database.info()} == {"main": False, "plays": True}

    visit(site)
    browser.find("#remove option[value=plays]")[0].click()
    browser.find("#remove button")[0].click()
    assert "“plays”" in browser.switch_to.alert.text
    browser.switch_to.alert.accept()
    browser.settle()
    assert site.database.names()["corpora"] == ["main"]
