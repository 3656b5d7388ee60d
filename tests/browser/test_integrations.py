"""The API's docs and the Webhooks tab, as someone who wires Galley to another tool meets them."""

from playwright.sync_api import expect
from standardwebhooks import Webhook

from tests.browser.accessibility import violations
from tests.browser.test_everyone import PHONE
from tests.support.web_server import WebServer


def flaws(page, where):
    found = []
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        found += violations(page, f"{where}, {scheme}")
    return found + [f"{where} is too wide"] * (page.evaluate("document.documentElement.scrollWidth") > 360)


def test_a_call_can_be_tried_from_the_docs(server, arrive):
    token = server.run("token", "script@example.com", "--create").splitlines()[-1]
    person = arrive("Stranger", **PHONE)
    page = person.page
    page.goto("/api/v1/docs")
    person.click("Authorize")
    page.locator(".modal-ux input").fill(token)
    person.click("Apply credentials")
    person.click("Close", page.locator(".auth-btn-wrapper"))
    page.get_by_text("Get your account").click()
    person.click("Try it out")
    person.click("Execute")
    expect(page.locator(".live-responses-table")).to_contain_text("script@example.com")
    # The other rows have the same markup, and axe is slow on so many.
    page.locator(".opblock").evaluate_all("rows => rows.slice(15).forEach((row) => row.remove())")
    assert flaws(page, "the docs") == []


def test_a_webhook_is_added_pinged_and_sent_again(server, arrive):
    owner = arrive("Owner", **PHONE)
    owner.make_account(server.link, "owner@example.com")
    server.api("owner@example.com").post("/projects", json={"slug": "docs"})
    page = owner.page
    page.goto("/p/docs/webhooks")
    with WebServer() as receiver:
        page.get_by_label("Address").fill(receiver.serve("/hook", b"<b>Not yet</b>", 503))
        page.get_by_label("Comments and threads").check()
        owner.click("Add the webhook")
        secret = page.get_by_label("The new secret").input_value()
        expect(page.locator("#webhooks")).to_contain_text("discussion")
        assert flaws(page, "the list") == []

        owner.follow("open the webhook")
        owner.click("Send a ping")
        page.locator("#deliveries").get_by_text("Failed").click()
        expect(page.get_by_text("<b>Not yet</b>")).to_be_visible()
        receiver.serve("/hook")
        owner.click("Redeliver")
        expect(page.locator("#deliveries > li").first).to_contain_text("Delivered")
        assert flaws(page, "the log") == []
        headers, body = receiver.posted[-1]
        assert Webhook(secret).verify(body, headers)["type"] == "ping"
