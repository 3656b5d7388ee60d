"""From a mail on a phone to its unsubscribe link, and on to the pages where mail is chosen."""

from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.support.smtp import html_of
from tests.support.team import README

PHONE = {"viewport": {"width": 360, "height": 740}}
WIDE_COMMENT = f"See https://example.com/{'x' * 90} and:\n\n```\n{'tidewatch --verbose ' * 9}\n```"


def test_a_mail_fits_a_phone_and_leads_to_the_choices(stage, post_office, arrive):
    review, url = stage.open(README, title="Explain Tidewatch", reviewers=["reviewer@example.com"])
    stage.comment(review, "no account", body=WIDE_COMMENT, pending=True)
    stage.comment(review, "10 seconds", body="It got **faster**.", suggestion="5 seconds", pending=True)
    stage.api.post(f"{review}/submissions", json={"verdict": "comment", "body": "Two doubts of my own."})
    mail = post_office.wait("reviewer@example.com", "Two doubts")

    reviewer = stage.enter(arrive, "Reviewer", "about:blank", timezone_id="Asia/Tokyo", **PHONE)
    page = reviewer.page
    page.set_content(html_of(mail))
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    reviewer.follow("Unsubscribe")
    assert_accessible(page)
    reviewer.click("Unsubscribe")
    reviewer.sees("You will get no more mail about Explain Tidewatch")

    reviewer.follow("Notifications")
    expect(page.get_by_label("Time zone")).to_have_value("Asia/Tokyo")
    expect(page.get_by_label("Mail about Explain Tidewatch")).to_have_value("off")
    page.get_by_role("radio", name="Daily digest").check()
    reviewer.click("Save")
    expect(page.get_by_label("Mail about Docs")).to_contain_text("Default (daily digest)")
    assert_accessible(page)

    page.goto(f"{url}conversation")
    page.get_by_label("Mail about this review").select_option("At once")
    reviewer.sees("Saved.", "#toast")
    page.reload()
    expect(page.get_by_label("Mail about this review")).to_have_value("at_once")

    owner = stage.enter(arrive, "Writer", "/p/docs/mail")
    owner.page.get_by_label("Remind reviewers").check()
    owner.click("Save the reminders")
    owner.sees("Saved.", "#toast")
    assert stage.api.get("/projects/docs/reminders").json() == {"after_days": 2}
    assert_accessible(owner.page)
