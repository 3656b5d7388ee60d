from axe_playwright_python.sync_playwright import Axe

TAGS = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]


def violations(page, where):
    found = Axe().run(page, options={"runOnly": TAGS, "resultTypes": ["violations"]}).response["violations"]
    return [f"{where}: {each['id']} at {[node['target'] for node in each['nodes'][:3]]}" for each in found]


def assert_accessible(page):
    assert violations(page, page.url) == []
