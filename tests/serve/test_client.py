"""`galley push`, `pull` and `status`, against the real server."""

import subprocess

import pytest

from tests.support.server import GALLEY, Server, checked
from tests.support.team import README
from tests.support.vale import SET_UP
from tests.support.waiting import free_port

CRLF = README.replace("\n", "\r\n").encode()


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server")).migrated() as server:
        yield server


@pytest.fixture(scope="module")
def api(server):
    api = server.api("writer@example.com")
    api.post("/projects", json={"slug": "docs"})
    return api


@pytest.fixture
def galley(server, api, tmp_path):
    (tmp_path / "README.md").write_bytes(CRLF)
    token = api.headers["Authorization"].split()[1]
    settings = {"GALLEY_URL": server.url, "GALLEY_TOKEN": token, "GALLEY_PROJECT": "docs", "NO_PROXY": "*"}

    def run(*arguments, exits=0, cwd=tmp_path, **more):
        environment = server.environment | settings | more
        done = subprocess.run([GALLEY, *arguments], cwd=cwd, env=environment, capture_output=True, text=True)
        assert (done.returncode, "Traceback" in done.stderr) == (exits, False), done.stderr
        return (done.stderr if exits or arguments[0] == "pull" else done.stdout).strip()

    return run


def review_at(link):
    return f"/projects/docs/reviews/{link.split('/')[-2]}"


def apply(api, link, quote, suggestion):
    body = {"path": "README.md", "quote": quote, "suggestion": suggestion}
    thread = api.post(f"{review_at(link)}/threads", json=body).json()
    api.post(f"{review_at(link)}/apply", json={"threads": [thread["id"]]}).raise_for_status()


def test_push_opens_then_updates_and_wait_gives_the_checks_result(galley, api, tmp_path):
    (tmp_path / "docs").mkdir()
    for name, text in {
        "guide.md": "It works accross hosts.\n",
        "logo.svg": "<svg/>",
        "build.py": "pass",
    }.items():
        (tmp_path / "docs" / name).write_text(text)
    assert "docs/guide.md:1:10: error" in galley("push", "README.md", "docs", "--wait", exits=1)
    (tmp_path / "docs" / "guide.md").unlink()
    link = galley("push", "README.md", "docs", "--wait")
    assert [file["path"] for file in api.get(f"{review_at(link)}/files").json()["results"]] == [
        "README.md",
        "docs/logo.svg",
    ]
    assert api.get(review_at(link)).json()["revision"] == 2
    assert link in galley("status").partition("Waiting on others")[0]


@pytest.mark.needs("vale")
def test_push_brings_the_vale_set_up_of_each_folder(galley, api, tmp_path):
    hidden = {
        path.replace("styles", ".vale"): text.replace("styles", ".vale") for path, text in SET_UP.items()
    }
    for path, text in {**hidden, "guide/a.md": "# A\n\nSee the web site.\n"}.items():
        (file := tmp_path / "docs" / path).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
    assert "docs/guide/a.md:3:9: error" in galley("push", ".", "--wait", exits=1)


def test_a_fresh_checkout_finds_its_review_by_title(galley, tmp_path):
    (fresh := tmp_path / "fresh").mkdir()
    (fresh / "README.md").write_text("# Other\n")
    first = galley("push", "README.md", "--title", "branch/a")
    assert galley("push", "README.md", "--title", "branch/a", cwd=fresh) == first
    assert galley("push", "README.md", "--title", "branch/b", cwd=fresh) != first


def test_pull_merges_with_local_changes_and_never_overwrites_them(galley, api, tmp_path):
    readme, link = tmp_path / "README.md", galley("push", "README.md")
    apply(api, link, "long", "slow")
    readme.write_bytes(CRLF.replace(b"cache", b"store"))
    assert "galley pull" in galley("push", "README.md", exits=2)
    assert galley("pull") == "README.md: merged with your changes"
    both = CRLF.replace(b"cache", b"store").replace(b"long", b"slow")
    assert readme.read_bytes() == both
    galley("push", "README.md")

    apply(api, link, "queue", "line")
    readme.write_bytes(both.replace(b"queue", b"stack"))
    assert "clash" in galley("pull", exits=1)
    assert readme.read_bytes() == both.replace(b"queue", b"stack")


def test_pull_does_not_follow_a_link_out_of_the_folder(galley, api, tmp_path, tmp_path_factory):
    link, outside = galley("push", "README.md"), tmp_path_factory.mktemp("outside")
    (tmp_path / "docs").symlink_to(outside)
    api.post(f"{review_at(link)}/revisions", json={"files": [{"path": "docs/new.md", "content": "# New\n"}]})
    assert "outside the current folder" in galley("pull", exits=2)
    assert list(outside.iterdir()) == []


def test_bad_use_names_its_cause(galley):
    assert "GALLEY_TOKEN" in galley("status", exits=2, GALLEY_TOKEN="")
    assert "not valid" in galley("status", exits=2, GALLEY_TOKEN="wrong")
    assert "Could not reach" in galley("status", exits=2, GALLEY_URL=f"http://127.0.0.1:{free_port()}")
    assert "galley push" in galley("pull", exits=2)


def test_a_push_undoes_no_rename_and_no_edit_of_a_merged_review(galley, api, tmp_path):
    (tmp_path / "a.md").write_text("# A\n")
    link = galley("push", ".", "--wait")
    api.post(f"{review_at(link)}/revisions", json={"rename": {"a.md": "b.md"}})
    assert "a.md changed in Galley" in galley("push", ".", exits=2)
    galley("push", ".", "--merge")
    assert sorted(file.name for file in tmp_path.glob("*.md")) == ["README.md", "b.md"]

    apply(api, link, "long", "slow")
    api.patch("/projects/docs", json={"approvals_needed": 0})
    checked(api, review_at(link))
    api.post(f"{review_at(link)}/merge").raise_for_status()
    assert "galley pull" in galley("push", ".", exits=2)
    assert galley("pull") == "README.md: updated"
    assert galley("push", ".") != link


def test_a_pull_keeps_a_file_that_was_converted(galley, tmp_path):
    (tmp_path / "plan.html").write_text("<h1>Plan</h1>")
    galley("push", "plan.html", "--title", "Converted")
    galley("pull")
    assert (tmp_path / "plan.html").exists()


def test_a_push_brings_the_code_that_its_pages_include(galley, api, tmp_path):
    (tmp_path / "a.adoc").write_text("----\ninclude::shown.py[]\n----\n")
    for name in ("shown.py", "other.py"):
        (tmp_path / name).write_text("level = 3\n")
    files = api.get(f"{review_at(galley('push', '.'))}/files").json()["results"]
    assert {file["path"] for file in files} == {"README.md", "a.adoc", "shown.py"}
