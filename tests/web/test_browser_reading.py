"""In a browser: numbers agree with their lines, and nothing takes SQL or a terminal."""

import csv
import io
import re
from urllib.parse import parse_qs

import pytest

from corpusdb.search import occurrences

Keys = pytest.importorskip("selenium.webdriver").Keys
plain = pytest.mark.parametrize("any_site", ["plain"], indirect=True)
parsed = pytest.mark.parametrize("any_site", ["parsed"], indirect=True)
TITLE = "A long address on the state of the finances, given before both houses"
SENTENCE = "We borrowed $50,000,000 from the bank (at 5%), as the whole house had asked us to do last year."


@pytest.fixture(scope="module")
def quotable(make_db):
    texts = [
        {"text": f"Good evening. {SENTENCE.replace(' the whole ', ' the' + chr(10) + 'whole ')}", "title": TITLE},
        {"text": "IMF قال إن البنك يقرض المال للناس في المدينة", "title": "خبر"},
    ]
    return make_db([text | {"author": "Speaker", "year": 1900} for text in texts])


@pytest.fixture
def download(browser, tmp_path):
    """download(text) clicks the link with that text, and gives the contents of the file that the browser saves."""

    def download(text):
        folder = tmp_path / str(len(list(tmp_path.iterdir())))
        folder.mkdir()
        browser.execute_cdp_cmd("Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(folder)})
        browser.find_element("link text", text).click()
        files = browser.until(
            lambda: [f for f in folder.iterdir() if f.suffix in (".csv", ".html") and f.stat().st_size]
        )
        return files[0].read_text(encoding="utf-8-sig")

    return download


def go(browser, element, keys=None):
    """Click an element or type into it, and wait for the page to which that leads."""
    browser.execute_script("pending.requests = 1; arguments[0].closest('details')?.setAttribute('open', '')", element)
    element.send_keys(keys) if keys else element.click()
    browser.settle()


def texts(browser, selector):
    return browser.execute_script("return all(arguments[0]).map((each) => each.textContent.trim())", selector)


def hits(browser):
    return int(re.match(r"(\d+) hits? of", texts(browser, ".notes p")[0])[1])


def test_the_pages_and_the_download_of_a_query_come_from_one_run(browser, visit, download, copy_site, databases):
    site = copy_site(databases("plain"))
    visit(site, "/sql", query="SELECT range FROM range(80) ORDER BY random()")
    shown = texts(browser, "td")
    site.database.subcorpus("early", where="year < 1910")  # even though the database changes
    go(browser, browser.find("[rel=next]")[0])
    shown += texts(browser, "td")
    assert sorted(map(int, shown)) == list(range(80))
    assert download("Download CSV").split() == ["range", *shown]


@plain
def test_options_are_in_view_and_follow_their_word(browser, visit, any_site):
    visit(any_site, "/kwic", target="bank", forms="bank,banks", match_case="on")
    browser.find("summary")[0].click()
    browser.find("[name=whole_sentence]")[0].click()
    go(browser, browser.find(".main")[0])
    assert texts(browser, "td .kwic")[0] == "A rich bank lent money and Smith."
    assert texts(browser, ".chips li") == ["Forms: bank,banks×", "Match case×", "Whole sentence×"]

    go(browser, browser.find_element("link text", "Word list"))
    assert texts(browser, ".chips li")[-1] == "Match case (not used on this page)×"
    go(browser, browser.find_element("link text", "Concordance"))
    assert (hits(browser), len(browser.find(".chips li"))) == (72, 2)

    browser.find("[name=target]")[0].clear()
    go(browser, browser.find("[name=target]")[0], "smith\n")
    assert texts(browser, ".chips li") == ["Match case×"]
    assert texts(browser, ".notes p")[0].startswith("No hits")
    go(browser, browser.find(".chips a")[0])
    assert hits(browser) == len(any_site.database.kwic("Smith"))


@parsed
def test_a_count_opens_its_lines_with_the_collocate_marked(browser, visit, any_site):
    def follow(path, link, **options):
        visit(any_site, path, **options)
        count = browser.find("td.number a")[link]
        number = int(count.text)
        go(browser, count)
        assert hits(browser) == number

    follow("/change", 0, targets="bank", by="year")
    follow("/trends", -1, by="year // 10 * 10 AS decade", pos="N.*", min_count=5)
    follow("/keywords", 0, where="year < 1903", pos="N.*")
    browser.back()
    assert parse_qs(browser.find("td a")[0].get_attribute("href"))["where"][0] == "year < 1903"

    visit(any_site, "/collocates", target="steep", pos="N.*", window=14, unit="lemma")
    go(browser, browser.find_element("xpath", "//tr[td/a='reed']/td[3]/a"))
    lines = browser.execute_script("return all('td .kwic').map((line) => all('mark', line).map((m) => m.textContent))")
    # Each document has reeds twice, and the farther is 13 tokens away.
    assert lines == [["reeds", "reeds"]] * len(any_site.database.kwic("steep"))


@parsed
def test_change_runs_from_earlier_to_later_for_a_list_of_words(browser, visit, any_site):
    visit(any_site, "/change")
    for label, text in (("Earlier", "year < 1918"), ("Later", "year >= 1918")):
        browser.find(f"input[aria-label={label}]")[0].send_keys(text)
    go(browser, browser.find("[name=targets]")[0], "lent, hold\n")
    rows = {row[0]: dict(zip(texts(browser, "th"), row, strict=True)) for row in table_rows(browser)}
    assert [(rows[word]["earlier frequency"], rows[word]["later frequency"]) for word in ("lent", "hold")] == [
        ("10", "28"),
        ("26", "8"),
    ]


def table_rows(browser):
    return browser.execute_script("return all('tbody tr').map((row) => all('td', row).map((cell) => cell.textContent))")


def test_the_overview_counts_one_set_of_lines_and_its_report_has_its_trend(
    browser, visit, download, copy_site, databases
):
    site = copy_site(databases("plain"))
    site.database.remove(target="bank")
    site.database.senses("bank", senses=2, forms="bank,banks", where="year < 1910")
    visit(site, "/word", target="bank")
    assert texts(browser, ".title p")[0].startswith("72 hits of the forms bank, banks")
    assert sum(int(text.split()[0]) for text in texts(browser, "#senses h3 a")) == 72
    assert re.match(r"No sense yet\s+72.2% · 52 lines", texts(browser, "#senses h3")[-1])
    assert 'id="trend"' in download("Report")
    go(browser, browser.find("#senses h3 a")[-1])
    assert hits(browser) == 52


@plain
def test_a_common_word_in_a_subcorpus_is_counted(browser, visit, any_site, monkeypatch):
    monkeypatch.setattr(occurrences, "COUNTING_BUDGET", 0)
    monkeypatch.setattr(occurrences, "_FIRST_SECTIONS", (200, 400))
    assert any_site.database.kwic("[]", where="year > 1900", limit=51).total is None
    visit(any_site, "/kwic", target="[]", where="year > 1900")
    assert hits(browser) == any_site.database.subcorpus(where="year > 1900")["tokens"][0]


@plain
def test_groups_come_from_a_list_and_a_cut_interval_is_marked(browser, visit, any_site):
    visit(any_site, "/trends")
    assert texts(browser, "[name=by] option")[:4] == ["decade", "year", "genre", "first-edition"]
    go(browser, browser.find("[name=targets]")[0], "gold, mud\n")
    rows = [dict(zip(texts(browser, "th"), row, strict=True)) for row in table_rows(browser)]
    assert [(row["target"], row["decade"]) for row in rows[3:5]] == [("gold", "1930"), ("mud", "1900")]
    top = max(float(text.replace(",", "")) for text in texts(browser, ".chart text[text-anchor=end]"))
    assert len(browser.find(".beyond")) == sum(float(row["high"].replace(",", "")) > top for row in rows) > 0

    browser.find("[data-sql]")[0].click()
    go(browser, browser.switch_to.active_element, "year // 20\n")
    assert len(table_rows(browser)) == 4


def test_a_subcorpus_is_picked_from_values_ranges_and_regions_and_saved(browser, visit, copy_site, tmp_path):
    texts_in_vrt = (
        f'<doc year="{1900 + n}" first-edition="{1890 + n % 2}">\n<speech who="{who}">\n<s>\nbank\n.\n</s>\n</speech>\n'
        f'<speech who="B">\n<s>\nno\nbank\n</s>\n</speech>\n</doc>\n'
        for n, who in enumerate(["O'Neill", "A"] * 8)
    )
    (tmp_path / "plays.vrt").write_text("".join(texts_in_vrt))
    site = copy_site(None)
    site.database.ingest(tmp_path / "plays.vrt")

    def choose():
        browser.find("[data-choose]")[0].click()
        browser.settle()

    def choice(column, text):
        return browser.find_element(
            "xpath", f'//fieldset[legend="{column}"]//*[self::label[input] or self::option][contains(., "{text}")]'
        )

    visit(site, "/kwic", target="bank")
    choose()
    assert choice("speech_who", "O'Neill").text.split("\n") == ["O'Neill", "16 tokens"]
    for column, text in (("speech_who", "O'Neill"), ("speech_who", "B"), ("first-edition", "1890"), ("year", "1904")):
        choice(column, text).click()
    browser.settle()
    assert texts(browser, "#size") == ["Chosen: 6 documents, with 24 tokens."]
    go(browser, browser.find("#chooser .main")[0])
    assert hits(browser) == 12

    choose()
    assert len(browser.find("#chooser input:checked")) == 3
    go(browser, browser.find("#chooser [name=name]")[0], "late plays\n")
    assert (hits(browser), texts(browser, ".chips li")) == (12, ["Subcorpus: late plays×"])
    assert len(site.database.kwic("bank", where="late plays")) == 12


@plain
def test_messages_speak_of_the_page_and_point_at_the_mistake(browser, visit, any_site):
    visit(any_site, "/kwic", target="bank", where="yaer > 1900")
    assert texts(browser, "[role=alert]")[0].startswith("“Subcorpus” 'yaer > 1900' failed: there is no column “yaer”.")
    visit(any_site, "/kwic", target='"will" "WWWW" [pos=NOUN]')
    marked = "const mark = one('.mistake mark'); return [mark.previousSibling.data, mark.textContent]"
    assert browser.execute_script(marked) == ['"will" "WWWW" [pos=', "N"]


def test_a_line_is_read_and_copied_as_written_with_its_source(browser, visit, download, copy_site, quotable):
    site, source = copy_site(quotable), f"Speaker: {TITLE} (1900)"
    browser.execute_cdp_cmd(
        "Browser.grantPermissions", {"permissions": ["clipboardReadWrite", "clipboardSanitizedWrite"]}
    )
    clipboard = "navigator.clipboard.readText().then(arguments[0])"
    visit(site, "/kwic", target="50,000,000")
    browser.find("tbody tr")[0].send_keys("c")
    browser.until(lambda: texts(browser, "td [data-copy]") == ["Copied"])
    assert browser.execute_async_script(clipboard) == f"{SENTENCE} — {source}"
    browser.execute_script("getSelection().selectAllChildren(one('td .kwic'))")
    browser.find("tbody tr")[0].send_keys(Keys.CONTROL, "c")
    assert browser.execute_async_script(clipboard) == "Good evening. We borrowed $50,000,000 from the bank (at 5%)"
    assert next(csv.DictReader(io.StringIO(download("Download CSV"))))["citation"] == source

    visit(site, "/kwic", target="البنك")  # the line begins with Latin letters
    before, match = (browser.find(f"td {part}")[0].rect["x"] for part in (".left", ".match"))
    assert before > match


def test_lines_and_sources_are_readable_at_390_pixels(browser, visit, copy_site, quotable):
    site = copy_site(quotable)
    site.database.label("bank", "the bank", sense="money")
    clipped = "return all('.source, .kwic').some((each) => each.scrollWidth > each.clientWidth + 1 && each.clientWidth)"
    visit(site, "/kwic", target="bank")
    assert not browser.execute_script(clipped)
    browser.execute_cdp_cmd(
        "Emulation.setDeviceMetricsOverride", dict(width=390, height=800, deviceScaleFactor=1, mobile=False)
    )
    try:
        for path in ("/kwic", "/correct"):
            visit(site, path, target="bank")
            assert not (browser.overflows() or browser.execute_script(clipped)), path
            assert all(line.rect["width"] > 300 for line in browser.find("td .kwic")), path
    finally:
        browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})


def test_substitutes_offer_only_spaces_that_work(browser, visit, copy_site, databases):
    site = copy_site(databases("two"))
    visit(site, "/neighbours", word="bank")  # it builds a space for its own use, and says so only meanwhile
    assert texts(browser, ".notes p") == ["The neighbours of bank in the space main.neighbours."]
    site.database.count("german", corpus="plays")
    visit(site, "/substitute", corpus="main")
    assert browser.find("[name=space]") == []
    browser.find("#count button")[0].click()
    browser.settle()
    assert texts(browser, "[name=space] option") == ["—", "main-words"]
    assert browser.find("[name=space]")[0].get_attribute("value") == "main-words"
    go(browser, browser.find("[name=sentence]")[0], "A rich bank lent money.\tmoney\n")
    assert {"cash", "gold"} <= set(texts(browser, "td a")[:4])
