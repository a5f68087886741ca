"""A real browser, and text that would do harm in one if it became markup."""

import os
import shutil
from contextlib import suppress

import pytest

SCRIPT = "<script>alert(1)</script>"
IMAGE = "\"'><img src=x onerror=document.title='hacked'>"
_FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --no-proxy-server "
    "--disable-component-update --disable-sync --window-size=1200,900 "
    # With no toolbar to draw and no spare processes, a page takes half the CPU time.
    "--kiosk --disable-extensions --disable-smooth-scrolling --disable-features=RenderDocument,BackForwardCache,"
    "ProactivelySwapBrowsingInstance,SpareRendererForSitePerProcess,WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI"
)
# It waits inside the page, which costs far less than asking again and again. It gives up early if the page is left.
_IS_SETTLED = """
const [done, end] = [arguments[0], Date.now() + 2000];
const isSettled = () => document.readyState === "complete" && typeof pending === "object" && !pending.requests;
const look = () => (isSettled() || Date.now() > end ? done(isSettled()) : setTimeout(look, 25));
look();
"""


def hostile_documents():
    """70 lines of one sense of bank and 60 of another, with markup in the text and the metadata."""
    river = [f'{SCRIPT} bank of "reeds" & mud\'s water {number}' for number in range(70)]
    money = [f"loan money cash {number} bank, {IMAGE}" for number in range(60)]
    about = {"title": SCRIPT, "genre": IMAGE}
    return [{"text": text, **about, "year": 1900 + number % 3} for number, text in enumerate(river + money)]


@pytest.fixture(scope="session")
def chromium(tmp_path_factory):
    webdriver = pytest.importorskip("selenium.webdriver")
    program, driver = shutil.which("chromium") or shutil.which("chromium-browser"), shutil.which("chromedriver")
    if not (program and driver):
        pytest.skip("chromium and chromedriver are not on PATH")
    options = webdriver.ChromeOptions()
    options.binary_location = program
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    for flag in [*_FLAGS.split(), f"--user-data-dir={tmp_path_factory.mktemp('profile')}", *as_root]:
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as browser:
        yield browser


@pytest.fixture
def browser(chromium):
    """The browser at its usual size, with `find(selector)`, `until(test)`, `press(*keys)` and `settle()`."""
    from selenium.common import JavascriptException, StaleElementReferenceException, TimeoutException
    from selenium.webdriver import ActionChains
    from selenium.webdriver.support.wait import WebDriverWait

    def is_settled():
        with suppress(JavascriptException, TimeoutException):  # another page is loading
            return chromium.execute_async_script(_IS_SETTLED)

    chromium.set_window_size(1200, 900)
    chromium.get("about:blank")
    chromium.get_log("browser")
    waiting = WebDriverWait(chromium, 60, 0.05, [StaleElementReferenceException, IndexError])
    chromium.find = lambda selector: chromium.find_elements("css selector", selector)
    chromium.until = lambda test: waiting.until(lambda _: test())
    chromium.press = lambda *keys: ActionChains(chromium).send_keys(*keys).perform()
    chromium.settle = lambda: chromium.until(lambda: is_settled())
    chromium.overflows = lambda: chromium.execute_script("return document.documentElement.scrollWidth > innerWidth")
    return chromium
