"""`galley push`: opens or updates a review from local files."""

import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from reviewapp.cli.check.workspace import Workspace, absolute
from reviewapp.cli.client import checkout
from reviewapp.cli.client.api import Api, Refused, server_option
from reviewapp.cli.client.checkout import Link
from reviewapp.cli.client.pulling import bytes_of, digest, pull
from reviewapp.cli.files import BadUse, naming, printable, show
from reviewapp.lib.file_types import belongs_in_review, image_type, unrelated_settings
from reviewapp.lib.limits import Limits
from rules.checks.vale.ini import is_ini
from rules.errors import RulesError
from rules.sites.needed import included_among
from rules.text import decode

POLL_SECONDS = 0.5


@click.command("push")
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@server_option
@click.option("--project", envvar="GALLEY_PROJECT", show_envvar=True, help="Needed the first time.")
@click.option(
    "--title", default="", help="Your open review with this title is updated, or else one is opened."
)
@click.option("-m", "--message", default="", help="What changed.")
@click.option("--merge", "edits", flag_value="merge", help="Keep edits made in Galley that your files lack.")
@click.option("--overwrite", "edits", flag_value="overwrite", help="Drop them.")
@click.option("--encoding", default="", help="For files whose encoding cannot be told from their bytes.")
@click.option("--wait", is_flag=True, help="Wait for the checks, and exit with 1 if they fail.")
def command(
    paths: Sequence[Path],
    url: str,
    project: str | None,
    title: str,
    message: str,
    edits: str | None,
    encoding: str,
    wait: bool,
) -> None:
    """Open or update a review, and print its link."""
    api = Api(url)
    last = checkout.remembered(api.url)
    project = project or (last.project if last else None)
    if project is None:
        raise BadUse("Name the project with --project.")
    link = _review_to_update(api, project, title, last)
    # After a merge, the next review must not undo the last one's edits either.
    has_merged = last and not link and last.project == project and api.get(last.path)["state"] == "merged"
    fields: dict[str, Any] = {"message": message, "encoding": encoding, "galley_edits": edits or "refuse"}
    if last and (link == last or has_merged):
        fields |= {"revision": _keep_up(api, last, edits), "galley_edits": "overwrite"}
    files, unsent = _read(paths)
    sent = {"paths": [*files], "left_out": "\n".join(unsent)}
    form = [("files", (path, data)) for path, data in files.items()]
    if link is None:
        fields = {**sent, "title": title, "message": message, "encoding": encoding}
        made = api.call("POST", f"/projects/{project}/reviews", files=form, data=fields)
        link = Link(api.url, project, made.json()["number"])
    else:
        gone = [path for path in checkout.synced_paths() if not Path(path).exists()] if link == last else []
        _update(api, link, form, fields | sent, gone)
    checkout.remember(link)
    review = api.get(link.path)
    left_out = {file["path"]: file for file in review.get("left_out", [])}
    for path in files.keys() - left_out:  # or a pull would take the others for deleted
        checkout.write(checkout.synced(path), files[path])
    for file in left_out.values():
        if file["kind"] != "other":
            show(f"{file['path']}: {file['reason']}", err=True)
    for warning in review.get("warnings", []):
        show(warning, err=True)
    show(review["url"])
    if wait and _have_failed(api, link):
        raise SystemExit(1)


def _keep_up(api: Api, link: Link, edits: str | None) -> int:
    """Handle what changed in Galley since this folder last saw it. Return the revision that was seen."""
    revision: int = api.get(link.path)["revision"]
    there = {file["path"]: file["sha256"] for file in api.rows(f"{link.path}/files", revision=revision)}
    changed = [
        path
        for path in checkout.synced_paths()
        if there.get(path) not in (digest(bytes_of(checkout.synced(path))), digest(bytes_of(Path(path))))
    ]
    if changed and edits is None:
        raise BadUse(
            f"{', '.join(changed)} changed in Galley. Run `galley pull` first, or add --merge or --overwrite."
        )
    if changed and edits == "merge" and not pull(api, link):
        raise BadUse("Nothing was pushed. Settle the clash, then add --overwrite.")
    return revision


def _read(paths: Sequence[Path]) -> tuple[dict[str, bytes], list[str]]:
    """Return the files to send, and the paths of the others in the folders."""
    workspace, files, seen = Workspace(Limits(), None), {}, []
    for path in paths:
        for file in workspace.documents_in(path, bool) if path.is_dir() else [path]:
            if file != path and not belongs_in_review(file.name):
                seen.append(checkout.inside(file).as_posix())
                continue
            if not file.exists():  # a pull has just deleted it
                continue
            with naming(file):
                data = file.read_bytes()
            # An empty file is worth a refusal only if it was named, or pushed before.
            if data or file == path or checkout.synced(file.as_posix()).exists():
                files[checkout.inside(file).as_posix()] = data
    if any(path.is_dir() for path in paths):
        files |= _team_files(workspace, {absolute(Path(name)).parent for name in files})
    seen = [name for name in seen if name not in files]
    named = {checkout.inside(path).as_posix() for path in paths if not path.is_dir()}
    for name in unrelated_settings(files, lambda name: files[name].decode("utf-8-sig", "replace")) - named:
        del files[name]
    if not files:
        raise BadUse("There are no documents there.")
    included = {
        name: data for name in included_among(seen, _texts(files)) if (data := Path(name).read_bytes())
    }
    return files | included, [name for name in seen if name not in included]


def _team_files(workspace: Workspace, folders: set[Path]) -> dict[str, bytes]:
    """Return the Vale set-ups and the dictionaries that the documents in some folders are checked with."""
    files = {}
    for file in sorted({file for folder in folders for file in workspace.team_files(folder)}):
        with naming(file):
            if file.is_relative_to(Path.cwd()):
                files[checkout.inside(file).as_posix()] = file.read_bytes()
            elif is_ini(file.name):
                show(f"{file} was not sent, since it is above this folder. Push from there.", err=True)
    return {path: data for path, data in files.items() if data}


def _texts(files: dict[str, bytes]) -> dict[str, str]:
    texts = {}
    for name in (name for name in files if not image_type(name)):
        with suppress(RulesError):  # the server says what is wrong with it
            texts[name] = decode(files[name]).text
    return texts


def _review_to_update(api: Api, project: str, title: str, last: Link | None) -> Link | None:
    if title:
        mine = api.rows(f"/projects/{project}/reviews", author=api.get("/me")["handle"], q=title)
        named = (review for review in mine if review["title"] == " ".join(title.split()) and review["status"])
        return next((Link(api.url, project, review["number"]) for review in named), None)
    is_open = last is not None and last.project == project and api.get(last.path)["status"]
    return last if is_open else None


def _update(api: Api, link: Link, form: list[Any], fields: dict[str, Any], gone: list[str]) -> None:
    there = {file["path"] for file in api.rows(f"{link.path}/files")}
    try:
        delete = [path for path in gone if path in there]
        api.call("POST", f"{link.path}/revisions", files=form, data=fields | {"delete": delete})
    except Refused as refusal:
        if refusal.code != "would_undo_edits":
            raise
        raise BadUse(f"{refusal.message} Add --merge or --overwrite.") from None
    for path in gone:
        checkout.synced(path).unlink()


def _have_failed(api: Api, link: Link) -> bool:
    revision = api.get(link.path)["revision"]
    ended: set[str] = set()
    while True:
        checks = api.get(f"{link.path}/checks", revision=revision)
        for run in checks["runs"]:
            if run["state"] not in ("queued", "running") and run["job"] not in ended:
                ended.add(run["job"])
                outcome = "failed" if run["failed"] else "passed"
                show(printable(f"{run['job']}: {outcome}. {run['error']}".strip()), err=True)
        if len(ended) == len(checks["runs"]):
            break
        time.sleep(POLL_SECONDS)
    for finding in api.rows(f"{link.path}/findings", revision=revision):
        if finding["new"]:
            show(printable("{path}:{line}:{column}: {severity}: {message}".format_map(finding)), err=True)
    return bool(checks["failed"])
