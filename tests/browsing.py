"""Ways to open and read the pages of a report."""

from contextlib import contextmanager
from urllib.parse import quote

PHONE = {"viewport": {"width": 375, "height": 667}, "is_mobile": True, "has_touch": True}
_GO = """hash => new Promise(done => {
    if (location.hash === hash) return done();
    addEventListener("hashchange", () => done(), {once: true});
    location.hash = hash;
})"""


@contextmanager
def opened(browser, path, **device):
    """The page, which must work offline with no error and no request."""
    with browser.new_context(offline=True, **device) as context:
        page, events = context.new_page(), []
        page.on("pageerror", events.append)
        page.on("console", events.append)
        page.on("request", lambda sent: sent.url.startswith("data:") or events.append(sent.url))
        page.goto(path.as_uri())
        page.wait_for_selector("main > div")
        yield page
        assert set(map(str, events)) == {path.as_uri()}, events


def visit(page, kind="", name=None):
    """Go to an address, and give the page's words on one line."""
    page.evaluate(_GO, f"#/{kind}" + ("" if name is None else f"/{quote(name, safe='')}"))
    return " ".join(page.inner_text("main").split())


def search(page, words):
    page.fill("#search", words)
    page.get_by_role("status").filter(has_text=f"“{words}”").wait_for()
    return page.inner_text("#found h2").partition(" found")[0]


def cells(page, table):
    """The rows in view of a named table, each as a dict by column."""
    head, *rows = page.get_by_role("region", name=table, exact=True).evaluate(
        "frame => [...frame.querySelectorAll('tr')].map(r => [...r.cells].map(c => c.innerText))"
    )
    return [dict(zip(head, (" ".join(c.split()) for c in row), strict=True)) for row in rows]


def column(page, table, head):
    return [row[head] for row in cells(page, table)]
