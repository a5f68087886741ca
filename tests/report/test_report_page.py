import re
from itertools import pairwise

import pytest
from browsing import IMAGE, SCRIPT, hostile_documents

import corpusdb
from corpusdb import CorpusdbError
from corpusdb.report import charts

LONG = "Long before " + "the rain and " * 12 + "the flood, the bank held."
ROWS = "#lines tbody tr[data-at]"


@pytest.fixture(scope="module")
def hostile_page(make_db, tmp_path_factory):
    """131 lines, with markup also in the corpus's name and the senses' names."""
    last = {"text": f"A first sentence. {LONG} Reeds, mud, water.", "title": "Cashew", "genre": IMAGE, "year": 1902}
    db = make_db([*hostile_documents(), last], corpus=SCRIPT)
    db.senses("bank", senses=2, name={"1": SCRIPT, "2": IMAGE})
    path = tmp_path_factory.mktemp("page") / "bank.html"
    db.report("bank", output=path, by="year", where="NOT contains(title, '</p><script>')")
    return path


@pytest.fixture
def find(browser, hostile_page):
    browser.get(hostile_page.as_uri())
    return browser.find


def count(find):
    return find("#count")[0].text


def test_markup_in_the_corpus_stays_text_and_nothing_is_fetched(browser, find):
    assert browser.title == f"bank · {SCRIPT}"
    assert (len(find("script")), find("img"), find("[src], [href]:not([href^='#']), [onerror]")) == (1, [], [])
    assert [cell.get_attribute("textContent") for cell in find("#lines tbody tr:first-child td")] == [
        SCRIPT,
        f'{SCRIPT} bank of "reeds" & mud\'s water 0',
        f"{SCRIPT} (1900)",
    ]
    assert (len(find("#trend polyline")), len(find("#trend circle"))) == (2, 6)
    assert browser.execute_script("return performance.getEntriesByType('resource')") == []
    assert browser.get_log("browser") == []


def test_the_concordance_filters_by_any_text_pages_and_sorts(find):
    assert (count(find), len(find(ROWS))) == ("131 of 131 lines", 100)
    find("#more")[0].click()
    assert len(find(ROWS)) == 131
    find("#order option[value=right]")[0].click()
    assert "held" in find(ROWS)[0].text
    find("#filter")[0].send_keys("CAS")
    assert (count(find), len(find(".map .faded"))) == ("61 of 131 lines", 70)  # one has the title Cashew
    find("#filter")[0].send_keys(' oan " 5 ba"')
    assert ["cash 5 bank," in row.get_attribute("textContent") for row in find(ROWS)] == [True]  # not 50 to 59


def test_a_collocate_leads_to_its_lines_and_back_keeps_the_controls_true(browser, find):
    row = next(row for row in find("#collocates tbody tr") if row.text.startswith("loan"))
    row.find_element("css selector", "a").click()
    assert (row.text.split()[1], count(find)) == ("60", "60 of 131 lines")
    find("#filter")[0].send_keys("57")
    browser.get("about:blank")
    browser.back()
    browser.until(lambda: count(find) == "1 of 131 lines" and find("#filter")[0].get_attribute("value") == "57")
    browser.back()
    browser.until(lambda: count(find) == "131 of 131 lines" and not find("#filter")[0].get_attribute("value"))


def test_in_a_narrow_window_the_keyboard_opens_a_whole_sentence_with_its_source(browser, find):
    browser.set_window_size(700, 900)
    browser.press("\t\n", "flood", "\t\t\t\n")  # the first Tab reaches the link that skips to the filter
    assert find(".whole div")[0].text == f"{LONG}\nCashew (1902)"
    clipped = "return [...document.querySelectorAll('.kwic')].some((c) => c.scrollWidth > c.clientWidth)"
    assert not browser.execute_script(clipped)
    assert not browser.overflows()


def test_only_a_shown_line_answers_the_pointer_on_the_map(browser, find):
    from selenium.webdriver import ActionChains

    assert sorted(len(find(f".map a.c{number}")) for number in (0, 1)) == [60, 71]
    find("#filter")[0].send_keys('"cash 0"')  # later dots are drawn over this one
    (point,) = find(".map a:not(.faded) circle")
    browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", point)
    ActionChains(browser).move_to_element(point).perform()
    assert "loan money cash 0 bank, \"'><img" in find("#tip")[0].text
    assert find("img") == []


def test_names_on_the_map_do_not_overlap():
    points = [{"sense": f"a very long name of sense {number}", "x": 0.5, "y": 0.5} for number in range(6)]
    heights = sorted(name.y for name in charts.map_names(points))
    assert min(b - a for a, b in pairwise(heights)) >= charts.LINE_HEIGHT


def test_the_figures_are_those_of_the_commands_and_repeat(db, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert db.report("bank", sample=40).to_list() == [{"file": "bank.html", "instances": 96, "senses": 2}]
    page = (tmp_path / "bank.html").read_text(encoding="utf-8")
    assert f"<dd>{1e6 * 96 / 2280:,.1f}</dd>" in page
    assert "A random 40 of the 96" in page
    assert "are a draft" in page
    assert page.count("<circle") == page.count("<tr hidden") - page.count("data-extra") == 40
    assert sum(map(int, re.findall(r'<rect .* height="(\d+)"', page))) == 96
    best = db.collocates("bank", stop_words="english").to_list()[0]
    assert re.search(rf'>{best["word"]}</a></td><td class="number"><a [^>]*>{best["observed"]}</a>', page)
    db.report("bank", sample=40)
    assert (tmp_path / "bank.html").read_text(encoding="utf-8") == page


def test_a_parsed_corpus_gets_a_sketch_that_leads_to_its_one_hit(browser, tmp_path):
    rows = ["1 Owls owl NOUN _ _ 2 nsubj _ _", "2 hunt hunt VERB _ _ 0 root _ _", "3 mice mouse NOUN _ _ 2 obj _ _"]
    (tmp_path / "owls.conllu").write_text("\n".join(rows).replace(" ", "\t") + "\n")
    db = corpusdb.connect(tmp_path / "db")
    db.ingest(tmp_path / "owls.conllu")
    db.report("hunt", output=tmp_path / "hunt.html")
    browser.get((tmp_path / "hunt.html").as_uri())
    table = next(table for table in browser.find("#sketch table") if table.text.startswith("nsubj"))
    table.find_element("link text", "owl").click()
    assert (browser.find("#chosen")[0].text, count(browser.find)) == ("with nsubj=owl/NOUN ×", "1 of 1 lines")


def test_a_query_cannot_choose_the_folder(db, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert db.report("/otter./")["file"] == ["otter.html"]
    with pytest.raises(CorpusdbError, match=r"\.html"):
        db.report("bank", output="notes.txt")
