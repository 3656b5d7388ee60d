"""Reviews that are checked by a team's Vale set-up, with the real Vale."""

import io
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from rules.checks.vale.packages import unpack
from tests.support.team import PROJECT, OpenReview, work
from tests.support.vale import HEDGES, INI, SET_UP, STYLE, zipped

pytestmark = pytest.mark.needs("vale")

PAGE = "# Guide\n\nThe web site is up.\n"


def style_run(team, review):
    return next(run for run in team.writer.get(f"{review}/checks")["runs"] if run["job"] == "style")


def test_a_zip_brings_its_set_up_and_once_merged_it_checks_later_uploads(team):
    files = {**SET_UP, "a.md": PAGE, "secrets.yml": "a: b\n", "styles/config/vocabularies/A/reject.txt": ""}
    made = team.writer.upload(
        f"{PROJECT}/reviews", {"site.zip": zipped({f"site/{p}": t for p, t in files.items()})}
    )
    work()
    review = OpenReview(team, made["number"])
    assert {file["path"] for file in team.writer.list(f"{review}/files")} == {*SET_UP, "a.md"}
    [found] = review.findings("vale")
    assert (found["rule"], PAGE[found["start"] : found["end"]]) == ("vale.House.Terms", "web site")
    assert (found["fixes"], found["severity"], found["new"]) == (["website"], "error", True)
    assert 'href="https://example.com/terms"' in team.writer.page(f"{review.url}findings/{found['id']}/card")
    team.writer.patch(f"{review}/findings/{found['id']}", dismissed=True)
    review.revise({"a.md": f"{PAGE}\nIt is perhaps so.\n"})
    assert [each["rule"] for each in review.findings("vale")] == ["vale.House.Hedges"]
    review.merge()
    later = team.open({"a.md": f"{PAGE}\nIt is perhaps so.\n\nSee our other web site.\n"})
    assert [(each["line"], each["new"]) for each in later.findings("vale")] == [(5, False), (7, True)]


def test_a_word_list_is_not_checked_or_opened_as_the_reviews_page(team):
    words = {"styles/House/words.txt": "accross\n"}
    review = team.open({**SET_UP, **words, "text/a.md": "# A\n\nOur page.\n"})
    assert review.findings() == []
    assert "Our page." in team.writer.page(review.url)


def test_an_uploaded_package_checks_documents_that_have_no_settings(team):
    review = team.open(PAGE)
    upload = SimpleUploadedFile("House (1).zip", zipped(STYLE))
    assert team.owner.press("/p/docs/checks/vale/add", file=upload).status_code < 300
    work()
    assert team.writer.list(f"{PROJECT}/vale-packages") == [{"name": "House", "rules": 2}]
    [found] = review.findings("vale")
    team.owner.press(f"{review.url}findings/{found['id']}/turn-off")
    work()
    assert review.findings("vale") == []
    assert "vale.House.Terms" in team.owner.page("/p/docs/checks")


def test_uploaded_packages_work_together_and_are_exported(team):
    shortcodes = {"Hugo/.vale.ini": "[*.md]\nTokenIgnores = ({{[^}]+}})\n"}
    for name, files in {"Hugo.zip": shortcodes, "House.zip": STYLE}.items():
        team.owner.press("/p/docs/checks/vale/add", file=SimpleUploadedFile(name, zipped(files)))
    assert [each["line"] for each in team.open(f"{PAGE}\nSee {{{{ perhaps }}}}.\n").findings("vale")] == [3]
    export = zipfile.ZipFile(io.BytesIO(b"".join(team.owner.browser.get("/p/docs/export").streaming_content)))
    house, hugo = (unpack(name, export.read(f"docs/vale-packages/{name}.zip")) for name in ("House", "Hugo"))
    assert (house.files, hugo.ini.endswith(shortcodes["Hugo/.vale.ini"])) == (STYLE, True)


def test_removing_a_word_leaves_one_space_and_a_capital(team):
    rule = f"{HEDGES}ignorecase: true\naction:\n  name: remove\n"
    page = "# A\n\nPerhaps it runs. It is perhaps up. It ends perhaps.\n"
    review = team.open({".vale.ini": INI, "styles/House/Hedges.yml": rule, "a.md": page})
    team.writer.post(f"{review}/apply", findings=[each["id"] for each in review.findings("vale")])
    assert review.bytes("a.md") == b"# A\n\nIt runs. It is up. It ends.\n"


@pytest.mark.parametrize("content", [b"no zip", zipped({"a.md": "A"}), zipped({"../House/A.yml": "a: b"})])
def test_what_is_no_package_is_refused(team, content):
    refused = team.owner.press("/p/docs/checks/vale/add", file=SimpleUploadedFile("House.zip", content))
    assert refused.status_code == 400
    assert team.writer.list(f"{PROJECT}/vale-packages") == []


def test_packages_are_fetched_and_one_that_is_missing_is_no_pass(team, site):
    address = site.serve("/House.zip", zipped(STYLE))
    review = team.open({".vale.ini": f"Packages = {address}\n{INI}", "a.md": PAGE})
    assert style_run(team, review)["error"] == ""
    assert [each["rule"] for each in review.findings("vale")] == ["vale.House.Terms"]
    review.revise({".vale.ini": f"Packages = {address}, {site.url}/Gone.zip\n{INI}"})
    run = style_run(team, review)
    assert (run["state"], len(review.findings("vale"))) == ("crashed", 1)
    assert "The package Gone is missing" in run["error"]
    assert site.asked == ["/House.zip", "/Gone.zip"]


def test_a_mistake_that_both_tools_see_is_shown_once(team):
    review = team.open(
        {".vale.ini": "[*]\nBasedOnStyles = Vale\n", "a.md": "# A\n\nIt works accross hosts.\n"}
    )
    assert [(each["rule"], each["fixes"]) for each in review.findings()] == [
        ("vale.Vale.Spelling", ["across"])
    ]
