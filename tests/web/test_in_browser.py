import csv

from browsing import IMAGE, SCRIPT, hostile_documents

LINES = "tr[data-position]"


def test_from_files_to_corrected_senses(browser, new_site, tmp_path):
    from selenium.webdriver import ActionChains, Keys

    find, until, db = browser.find, browser.until, new_site.database

    def submit(selector, done):
        find(selector)[0].click()
        browser.settle()
        assert f"Done: {done}" in find("#toasts")[0].text
        browser.press(Keys.ESCAPE)

    def mine():
        browser.settle()
        return {line["position"]: line["sense"] for line in db.review("bank") if line["origin"] == "user"}

    with (tmp_path / "texts.csv").open("w", newline="", encoding="utf-8") as file:
        documents = hostile_documents()
        csv.writer(file).writerows([documents[0], *map(dict.values, documents)])
    browser.get(new_site.server.address)
    assert "token" not in browser.current_url
    find("[name=paths]")[0].send_keys(str(tmp_path / "texts.csv"))
    submit("#add button", "Add files")
    until(lambda: find("[name=target]"))[0].send_keys("bank\n")

    until(lambda: find("#senses [name=senses]"))[0].send_keys("2")
    find("#senses [name=encoder][value='']")[0].click()
    find("#senses button")[0].click()
    until(lambda: len(find("#senses .sense")) == 2 and len(find(".map circle")) == 130 and not find("[data-poll]"))
    until(lambda: len(find("#trends polyline")) == 2 and find("#collocates a"))
    browser.press(Keys.ESCAPE)
    find("#senses .main")[0].click()

    first, second, third, fourth, fifth = [
        int(line.get_attribute("data-position")) for line in until(lambda: find(LINES))[:5]
    ]
    kept = find(LINES)[1].get_attribute("data-sense")
    until(lambda: browser.switch_to.active_element == find(LINES)[0])
    browser.press("2", Keys.ENTER)
    assert mine() == {first: "2", second: kept}
    find(f"{LINES} .left")[2].click()
    ActionChains(browser).key_down(Keys.SHIFT).click(find(f"{LINES} .left")[3]).key_up(Keys.SHIFT).perform()
    find("[data-move]")[0].click()
    other = find(f"{LINES} select")[4].find_element("css selector", "option:not(:checked)")
    other.click()
    corrected = {first: "2", second: kept, third: "1", fourth: "1", fifth: other.get_attribute("value")}
    assert mine() == corrected
    assert [int(count.text) for count in find("[data-count]")] == [len(db.kwic("bank", sense=s)) for s in "12"]
    submit("#undo button", "Undo")
    del corrected[fifth]
    assert mine() == corrected

    find(".bin summary")[0].click()
    find(".bin [name=name]")[0].send_keys(SCRIPT)
    submit(".bin [action$=name] button", "Name")
    submit("#retag button", "Retag")
    assert mine() == {at: SCRIPT if sense == "1" else sense for at, sense in corrected.items()}
    assert db.sql("SELECT count(*) AS n FROM instances WHERE origin = 'tagger'")["n"] == [130 - len(corrected)]

    until(lambda: find("a.match"))[0].click()
    assert until(lambda: find("mark"))[0].text == "bank"
    assert IMAGE in find(".facts")[0].text
    assert find("img") == []
    assert browser.get_log("browser") == []
