import io
import json
import shutil
import urllib.error
import urllib.request

import pytest
from PIL import Image

from tests.support import portal
from tests.support.needs import SCREENSHOTS, browser_page, free_port, is_listening, running, wait_for
from tests.support.provider import completion, good_reply

TOKEN = "a-token-for-tests"
MARKUP = '<img src=x onerror="document.title=1">'


@pytest.fixture
def room(site, provider, examples):
    def script(_, body, __):
        reply = good_reply(body)
        for issue in reply.get("questioni", ()):
            issue["testo"], issue["titolo"] = f"Se sia valida la notifica {MARKUP}.", MARKUP
        for issue in reply.get("questioni", [reply]):
            issue.get("altre_fonti", []).append({"tipo": "principio", "fonte": "principio <img src=x alt=timbro>", "motivo": MARKUP})
        return completion(body, json.dumps(reply))

    provider.script = script
    site.use(provider)
    site.run(examples)
    port = free_port()
    with running(site.start("serve", "--port", port, token=TOKEN)):
        wait_for(lambda: is_listening(port))
        yield f"http://127.0.0.1:{port}"


@pytest.mark.parametrize("width", [1440, 390])
def test_from_a_question_to_the_passage_and_its_source(room, width):
    with browser_page(width) as page:
        requested = []
        page.on("request", lambda request: requested.append(request.url))

        def check_page():
            assert page.evaluate("document.documentElement.scrollWidth") <= width
            assert page.locator("img[src=x]").count() == 0
            assert "<img src=x" in page.inner_text("main")

        page.goto(f"{room}/?token={TOKEN}")
        check_page()
        page.fill("input[name=q]", "notifica al portiere")
        page.keyboard.press("Enter")
        page.select_option("select[name=court]", "V10")
        page.click("text=Search")
        page.wait_for_url("**court=V10**")
        check_page()
        page.locator(".hit .question a").first.click()
        page.locator("a.passage", has_text="art. 26").first.click()
        assert " ".join(page.inner_text("mark").split()) == "art. 26 del d.P.R. n. 602/1973"
        assert 0 < page.locator("mark").bounding_box()["y"] < 900
        assert "The judgment does not cite this decision" in page.inner_text("main")
        check_page()
        image = Image.open(io.BytesIO(page.request.get(room + page.get_attribute("figure img", "src")).body())).convert(
            "RGB"
        )
        assert sum(count for count, (red, _, blue) in image.getcolors(2**24) if red - blue > 60) > 1000

        page.goto(room + page.locator("text=who else cites it").first.get_attribute("href"))
        assert "normattiva.it" in page.get_attribute("text=Official text", "href")
        assert page.locator("svg.graph a").count() > 0
        check_page()
    assert all(url.startswith(room) for url in requested)


def test_the_examples_as_the_readme_shows_them(site, examples):
    site.run(examples)
    port = free_port()
    with running(site.start("serve", "--port", port, token=TOKEN)), browser_page() as page:
        wait_for(lambda: is_listening(port))
        page.goto(f"http://127.0.0.1:{port}/judgment/{portal.LONG}?token={TOKEN}")
        page.locator("a.passage").first.click()
        page.wait_for_function("() => document.querySelector('figure img')?.naturalWidth > 0")
        assert "Reviewed by Sentenza_V70_90003_2024" in page.inner_text("main")
        if SCREENSHOTS:
            page.screenshot(path=f"{SCREENSHOTS}/reading-room.png")


def test_bad_requests_and_a_moved_pdf(room, examples):
    def get(path, headers=(), **options):
        options["headers"] = {"Authorization": f"Bearer {TOKEN}", **dict(headers)}
        try:
            with urllib.request.urlopen(urllib.request.Request(room + path, **options)) as response:
                return response.status, response.read().decode()
        except urllib.error.HTTPError as error:
            return error.code, error.read().decode()

    assert get("/judgment/nessuna%00")[0] == 404
    assert "whole number" in get("/search?q=a&year=ieri")[1]
    assert get("/", method="POST")[0] == 405
    assert get("/", headers={"Host": "elsewhere.example"})[0] == 400
    assert get("/", headers={"Authorization": ""})[0] == 401
    shutil.rmtree(examples)
    status, page = get(f"/judgment/{portal.SHORT}?start=1300&end=99999999")
    assert (status, "no longer where" in page) == (200, True)
