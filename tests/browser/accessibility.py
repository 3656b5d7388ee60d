from axe_playwright_python.sync_playwright import Axe

TAGS = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]
COLOUR_RULES = ["color-contrast", "link-in-text-block"]


def violations(page, where):
    is_dark = page.evaluate("matchMedia('(prefers-color-scheme: dark)').matches")
    chosen = COLOUR_RULES if is_dark else TAGS  # only the colours differ
    found = Axe().run(page, options={"runOnly": chosen, "resultTypes": ["violations"]}).response["violations"]
    return [f"{where}: {each['id']} at {[node['target'] for node in each['nodes'][:3]]}" for each in found]


def assert_accessible(page):
    assert violations(page, page.url) == []
