"""A team brings its Vale set-up in a folder, and an owner uploads a package."""

from playwright.sync_api import expect

from tests.support.vale import SET_UP, SPELLING, STYLE, zipped


def test_a_folder_brings_its_styles_and_an_owner_adds_a_package(stage, arrive, tmp_path):
    _, url = stage.open({"README.md": "Text.\n"})
    files = {**SET_UP, "styles/House/Words.yml": f"{SPELLING}ignore: [.words]\n", ".words": "blorple\n"}
    for path, text in {**files, "a.md": "# A\n", "secrets.yml": "a: b\n"}.items():
        (file := tmp_path / "site" / path).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
    owner = stage.enter(arrive, "Writer", url.replace("/p/docs/1/", "/new"))
    page = owner.page
    page.locator("input[webkitdirectory]").set_input_files(tmp_path / "site")
    expect(page.locator(".chosen li")).to_have_count(len(files) + 1)
    expect(page.locator(".chosen")).not_to_contain_text("secrets.yml")
    page.goto(url.replace("/1/", "/checks"))
    package = {"name": "House.zip", "mimeType": "application/zip", "buffer": zipped(STYLE)}
    page.locator("input[name=file]").set_input_files(package)
    owner.click("Add the package")
    owner.sees("2 rules", "#vale-packages")
