"""Writing entries, labelling with colleagues, accepting spellings, and files for print."""

import csv
import io

import openpyxl
import pytest
from every_page import DICTIONARY
from toy_encoder import toy_encoder

BANK = {"target": "bank"}
plain = pytest.mark.parametrize("any_site", ["plain"], indirect=True)


@pytest.fixture
def own_site(copy_site, databases):
    return copy_site(databases("plain"))


def submit(client, form, **fields):
    return client.do(
        form.action.removeprefix("/do/"),
        **{name: [*form.xpath(f".//input[@name='{name}']/@value")] for name, _ in form.form_values()} | fields,
    )


def test_an_entry_is_written_by_keyboard_and_never_over_anothers_text(own_site, browser, visit):
    keys, db = pytest.importorskip("selenium.webdriver").Keys, own_site.database
    db.senses("bank", name={"1": "one, two"})

    def written(*columns):
        browser.settle()
        return {row["sense"]: tuple(row[column] for column in columns) for row in db.edit("bank")}

    visit(own_site, "/entry", **BANK)
    browser.find("#definition-1")[0].send_keys("a <firm>", keys.TAB, "noun", *[keys.TAB] * 5)
    browser.find("#definition-2")[0].send_keys("a slope")  # it is being typed while the first is saved
    browser.until(lambda: browser.find("#save-1")[0].text == "Saved")
    assert written("definition", "pos") == {"one, two": ("a <firm>", "noun"), "2": (None, None)}
    assert browser.switch_to.active_element.get_attribute("value") == "a slope"

    last = [*written()][-1]
    browser.find("[id^=up-][aria-disabled=false]")[0].send_keys(keys.ENTER)
    assert next(iter(written("definition").items()))[0] == last
    assert browser.switch_to.active_element == browser.find("[id^=up-]")[0]
    assert written("definition")["2"] == ("a slope",)

    db.edit("bank", sense="2", definition="a colleague's")
    browser.find("#definition-2")[0].send_keys(" of mine", *[keys.TAB] * 6)
    browser.until(lambda: browser.find("#save-2")[0].text == "Save again")
    assert written("definition")["2"] == ("a colleague's",)
    assert "a colleague's" in browser.find(".outline")[0].text
    browser.find("#save-2")[0].send_keys(keys.ENTER)
    assert "of mine" in written("definition")["2"][0]


def test_what_the_entry_page_saves_is_in_the_download_and_can_be_returned(own_site):
    page = own_site.page("/entry", **BANK)
    sentence = page.xpath("//section[@id='sense-2']//li")[-1]
    own_site.do("pin", **BANK, pin=sentence.xpath("button[@form='pin']/@value"))
    own_site.do("define", **BANK, sense="2", definition="a slope", parent="1")
    own_site.finished(own_site.post("/do/status", data=BANK | {"status": "done"}))
    (row,) = own_site.page("/headwords").xpath("//tbody/tr")
    assert [cell.text_content() for cell in row][:5] == ["bank", "done", "2", "1", "72"]
    assert "72 hits" in own_site.page(row[4][0].get("href")).xpath("string(//div[@class='notes'])")

    sheet = own_site.get("/download/dictionary.csv").content.decode("utf-8-sig")
    _, below = csv.DictReader(io.StringIO(sheet))
    assert (below["definition"], below["parent"] != "") == ("a slope", True)
    assert below["example"].startswith(sentence.xpath("string(p/span)"))
    own_site.do("return", files={"file": ("mine.csv", sheet.replace("a slope", "a steep slope"))})
    assert own_site.database.edit("bank")["definition"] == [None, "a steep slope"]


def test_a_gap_that_an_audit_finds_becomes_a_sense(own_site):
    own_site.database.annotate()
    own_site.do("import", files={"file": ("small.csv", DICTIONARY)})
    assert "a row of screens" in own_site.get("/download/dictionary.md", params={"name": "small"}).text
    own_site.database.remove(**BANK)
    with toy_encoder():
        page = own_site.page("/audit", dictionary="small", targets="bank, reeds")
        assert page.xpath("//section[@class='findings']/@id") == ["gap", "unattested", "missing", "attested"]
        (form,) = page.xpath("//form[@action='/do/record']")[:1]
        submit(own_site, form, sense="shore")
        assert "labelled all these lines" in submit(own_site, form, status=400, sense="slope")
        own_site.database.senses("mud")
        unknown = own_site.whole_page("/entry", target="mud", dictionary="small")
        assert unknown.xpath("//textarea") and "no entry for 'mud'" in unknown.xpath("string(//*[@id='panel']/p)")
    senses = {line["sense"] for line in own_site.database.kwic("bank")}
    assert "shore" in senses and None not in senses and len(senses) > 1


def test_colleagues_label_blind_and_a_ruling_settles_a_dispute(own_site):
    def ballots(path, **options):
        page = own_site.page(path, **BANK, **options)
        return page.xpath("//ol/li/form[1]"), page.xpath("//button[@aria-pressed='true']/@value")

    (first, *_), _ = ballots("/sample", blind="Ann", sample=2)
    submit(own_site, first, sense="1")
    assert [ballots("/sample", blind=name, sample=2)[1] for name in ("ann", "Bob")] == [["1"], []]
    sheet = own_site.get("/download/sheet.csv", params=BANK | {"blind": "Bob", "sample": 2}).content.decode("utf-8-sig")
    row, _ = csv.DictReader(io.StringIO(sheet))
    filled = f"position,sense,annotator\n{row['position']},2,{row['annotator']}\n"
    own_site.do("sheet", **BANK, files={"source": ("bob.csv", filled)})

    (disputed,), _ = ballots("/disagreements")
    assert "Ann: 1; Bob: 2" in disputed.getparent().text_content()
    submit(own_site, disputed, sense="2")
    labels = own_site.database.sql("SELECT annotator, senses[1] FROM labels WHERE origin = 'user' ORDER BY ALL")
    assert [tuple(label.values()) for label in labels] == [("Ann", "1"), ("Bob", "2"), ("ruling", "2")]


def test_only_ticked_spellings_are_accepted_and_they_can_be_taken_back(own_site):
    def accepted():
        return [tuple(row.values()) for row in own_site.database.sql("SELECT variant, standard FROM spellings")]

    own_site.do("spellings", variant=["mud", "cash"], standard=["muddy", "money"], ticked="cash")
    assert accepted() == [("cash", "money")]
    own_site.do("withdraw-spellings", ticked="cash")
    assert accepted() == []


def test_a_variants_count_opens_its_lines(make_db):
    texts = [f"Die {door} ist offen. Eine {door} fiel zu." for door in ("Thür", "Tür", "Tür") * 3]
    db = make_db([f"{text} Nummer {number}." for number, text in enumerate(texts)], language="de")
    row = {"variant": "Thür", "standard": "Tür"}
    lines = {column: len(db.kwic(**query)) for column, query in db.spellings().behind(row).items()}
    assert lines == {"variant_frequency": 6, "standard_frequency": 12}


def test_the_check_of_an_ingest_stays_on_the_page(new_site):
    files = {"paths": ("owl.txt", "An owl slept."), "metadata": ("about.csv", "file,year\nowl.txt,1900")}
    assert "found no fault" in new_site.do("ingest", files=files)
    new_site.do("ingest", corpus="main", files={"paths": ("page.txt", "An owl flew to the cafÃ©.")})
    check = new_site.whole_page("/").xpath("string(//*[@id='check'])")
    assert "page.txt: letters look garbled" in check and "“Encoding”" in check


@plain
def test_each_period_has_the_collocates_of_its_own_texts(any_site):
    page = any_site.page("/periods", **BANK, per_group=3, stop_words="none", where="year >= 1920")
    periods = {
        each.findtext("h2/bdi"): each.xpath("ol/li/bdi/text()") for each in page.xpath("//*[@class='periods']/*")
    }
    alone = any_site.database.collocates("bank", where="year = 1925", limit=3)
    assert list(periods) == [str(year) for year in range(1920, 1936) if str(year) in periods]
    assert periods["1925"] == alone["word"]


@plain
def test_plots_and_tables_for_print(any_site):
    trend = {"targets": "gold", "by": "genre"}
    page = any_site.page("/trends", **trend)
    book, latex = (any_site.get(page.xpath(f"//a[.='Download {name}']/@href")[0]) for name in ("for Excel", "LaTeX"))
    header, *rows = openpyxl.load_workbook(io.BytesIO(book.content)).active.values
    assert [row[header.index("hits")] for row in rows] == any_site.database.trends("gold", by="genre")["hits"]
    assert "\\begin{tabular}" in latex.text
    plot = any_site.get("/download/plot.svg", params=dict(page.forms[-1].form_values()) | {"title": "Gold & co"})
    assert "Gold &amp; co" in plot.text
