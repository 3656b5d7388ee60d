"""Every route, with the least that it takes to use it and a request that would work.

A row is `route: {method: (who, body)}`. Write "!" after `who` where the call is personal, or shuts a
door, and so still works in an archived project. Write "?" where only another server could make it work, so
that someone who may use it gets 400.
"""

import json

from django.core.files.uploadedfile import SimpleUploadedFile

from tests.support.team import README
from tests.support.vale import STYLE, zipped

SPAN = {"path": "README.md", "start": 2, "end": 11}
TYPING = {"path": "README.md", "revision": 2, "add": [{"start": 2, "end": 2, "pieces": [{"text": "A"}]}]}
FILES = {"files": [{"path": "README.md", "content": "# New\n"}]}
RULE = {
    "name": "a",
    "kind": "forbid",
    "patterns": "simply",
    "severity": "warning",
    "sample": "It simply works.",
}


def image():
    return {"file": SimpleUploadedFile("a.png", b"\x89PNG\r\n\x1a\n")}


def settings_file():
    return {"files": SimpleUploadedFile("galley.toml", b'vocabulary = ["kelp"]')}


def vale_package():
    return {"file": SimpleUploadedFile("House.zip", zipped(STYLE))}


def get(who, **query):
    return {"GET": (who, query)}


def post(who, whole=None, **fields):
    return {"POST": (who, whole or fields)}


def under(prefix, rows):
    return {prefix + route: methods for route, methods in rows.items()}


# Who, from the least: anyone, user (any account), viewer (whoever can see the project or review),
# known (a viewer who is not anonymous), subscriber (a viewer with an account), member, guest, reviewer,
# writer, owner. "mine" is whoever wrote the comment, "author" whoever opened the review, and "holder"
# whoever has the token.
WEB_REVIEW = {
    "": get("viewer"),
    "source": get("viewer"),
    "raw/<int:revision>/<path:path>": get("viewer"),
    "attachments/<uuid:id>": get("viewer"),
    "zip": get("viewer"),
    "patch": get("member!"),
    "pulse": get("viewer"),
    "changes": get("viewer"),
    "changes/all": get("viewer"),
    "changes/file": get("viewer"),
    "changes/fold": get("viewer"),
    "search": get("viewer", q="the"),
    "search/first": get("viewer", q="the"),
    "edit": get("writer"),
    "edit/fix": post("writer", path="README.md", text="# A", start=2, end=3, fix="B"),
    "edit/preview": post("writer", path="README.md", text="# A"),
    "edit/save": post("writer", path="README.md", text="# A", revision=2),
    "upload": get("writer"),
    "upload/save": post("writer", text="# A"),
    "file": get("writer", file="README.md"),
    "file/save": post("writer", path="README.md", to="index.md"),
    "revisions/<int:revision>/restore": post("writer"),
    "compose": get("guest", **SPAN),
    "compose/suggestion": post("guest", suggestion="A", **SPAN),
    "compose/preview": post("guest", body="A"),
    "compose/image": post("guest", image),
    "compose/people": get("guest"),
    "typing/suggest": post("guest", typing=json.dumps(TYPING)),
    "typing/revise": post("writer", typings=json.dumps([TYPING])),
    "result": get("viewer"),
    "threads": post("guest", body="A", **SPAN),
    "threads/<int:id>": get("viewer"),
    "threads/<int:id>/reply": post("guest", body="A"),
    "threads/<int:id>/resolve": post("guest"),
    "threads/<int:id>/reopen": post("guest"),
    "threads/<int:id>/reword": get("writer"),
    "threads/<int:id>/reject": post("writer"),
    "apply": post("writer", all_suggestions=1),
    "comments/<int:id>/menu": get("viewer"),
    "comments/<int:id>/edit": get("guest"),
    "comments/<int:id>/save": post("mine", body="A"),
    "comments/<int:id>/history": get("viewer"),
    "comments/<int:id>/delete": post("mine or owner"),
    "comments/<int:id>/hide": post("writer", reason="spam"),
    "comments/<int:id>/send": post("guest"),
    "comments/<int:id>/react": post("guest", emoji="+1"),
    "checks": get("viewer"),
    "checks/run": post("reviewer"),
    "checks/dismiss": post("writer"),
    "checks/restore": post("writer"),
    "findings/<int:id>": get("viewer"),
    "findings/<int:id>/card": get("viewer"),
    "findings/<int:id>/dismiss": post("writer"),
    "findings/<int:id>/restore": post("writer"),
    "findings/<int:id>/learn": post("writer"),
    "findings/<int:id>/turn-off": post("owner"),
    "conversation": get("viewer"),
    "details": get("writer"),
    "details/save": post("writer", title="A"),
    "details/task": post("writer", index=0, done=1),
    "triage": get("reviewer"),
    "triage/save": post("reviewer", new_labels="a"),
    "state": post("writer", state="closed"),
    "lock": post("writer", on=1),
    "subscribe": post("subscriber!", on=1),
    "flavour": post("writer", path="README.md", flavour="mkdocs"),
    "viewed": post("known!", path="README.md", on=1),
    "reviewers": get("writer!"),
    "reviewers/request": post("writer", emails="new@example.com"),
    "reviewers/<slug:handle>/again": post("writer"),
    "reviewers/<slug:handle>/withdraw": post("writer"),
    "invitations/<int:id>/revoke": post("writer!"),
    "guest-links": post("writer"),
    "guest-links/<int:id>/revoke": post("writer!"),
    "finish": get("guest"),
    "finish/save": post("guest", verdict="comment", body="A"),
    "merge": post("writer", when_ready=1),
    "merge/cancel": post("writer"),
    "catch-up": post("writer"),
    "sign-off": post("author"),
}

WEB_PROJECT = {
    "": get("viewer"),
    "published/": get("viewer"),
    "published/<path:path>": get("viewer"),
    "propose": post("writer", path="README.md"),
    "members": get("member!"),
    "members/add": post("owner", email="new@example.com", role="reader"),
    "members/<slug:handle>/remove": post("mine or owner!"),
    "invitations/<int:id>/revoke": post("writer!"),
    "settings": get("owner!"),
    "settings/save": post("owner", name="A"),
    "settings/private": post("owner!"),
    "settings/archive": post("owner!", on=1),
    "checks": get("owner!"),
    "checks/galley.toml": get("viewer"),
    "checks/save": post("owner", flavour="mkdocs"),
    "checks/try": post("owner!", RULE),
    "checks/add": post("owner", RULE),
    "checks/remove": post("owner", name="a"),
    "checks/vale/add": post("owner", vale_package),
    "checks/vale/remove": post("owner", name="House"),
    "checks/import": post("owner", settings_file),
}

API_REVIEW = {
    "events": get("viewer"),
    "reviewers": get("viewer") | post("writer", email="new@example.com"),
    "reviewers/<slug:handle>": {"DELETE": ("writer", {})},
    "submissions": get("viewer") | post("guest", verdict="comment", body="A"),
    "merge": get("viewer") | post("writer", when_ready=True) | {"DELETE": ("writer", {})},
    "sign-off": post("author"),
    "subscription": get("viewer") | {"PUT": ("subscriber!", {"subscribed": True})},
    "guest-links": get("writer!") | post("writer"),
    "guest-links/<int:id>": {"DELETE": ("writer!", {})},
    "revisions": get("viewer") | post("writer", FILES),
    "revisions/<int:revision>/restore": post("writer"),
    "catch-up": post("writer"),
    "apply": post("writer", all_suggestions=True),
    "zip": get("viewer"),
    "patch": get("member!"),
    "files": get("viewer"),
    "files/<path:path>": get("viewer") | {"PUT": ("writer", {"content": README, "revision": 2})},
    "viewed/<path:path>": {"PUT": ("known!", {"viewed": True})},
    "changes": get("viewer"),
    "changes/<path:path>": get("viewer"),
    "checks": get("viewer") | post("reviewer") | {"PATCH": ("writer", {"dismissed": True})},
    "findings": get("viewer"),
    "findings/<int:id>": {"PATCH": ("writer", {"dismissed": True})},
    "threads": get("viewer") | post("guest", body="A", **SPAN),
    "threads/<int:id>": get("viewer") | {"PATCH": ("guest", {"state": "resolved"})},
    "threads/<int:id>/comments": post("guest", body="A"),
    "threads/<int:id>/reject": post("writer") | {"DELETE": ("writer", {})},
    "comments/<int:id>": get("viewer") | {"PATCH": ("mine", {"body": "A"}), "DELETE": ("mine or owner", {})},
    "comments/<int:id>/send": post("guest"),
    "comments/<int:id>/history": get("viewer"),
    "comments/<int:id>/reactions/<str:emoji>": {"PUT": ("guest", {}), "DELETE": ("guest", {})},
    "attachments": post("guest", image),
    "attachments/<uuid:id>": get("viewer"),
}

API_PROJECT = {
    "check-settings": get("viewer") | {"PUT": ("owner", {"preset": "google"})},
    "vocabulary": post("writer", word="kelp"),
    "members": get("member!") | post("owner", email="new@example.com", role="reader"),
    "members/<slug:handle>": {"DELETE": ("mine or owner!", {})},
    "invitations": get("writer!"),
    "invitations/<int:id>": {"DELETE": ("writer!", {})},
    "published": get("viewer"),
    "published/<path:path>": get("viewer"),
    "reviews": get("viewer") | post("writer", FILES),
}

ROUTES = {
    "healthz": get("anyone"),
    "": get("user"),
    "profile": get("user"),
    "profile/save": post("user", name="A"),
    "tokens": get("user"),
    "tokens/new": post("user", name="A"),
    "tokens/<int:id>/revoke": post("holder"),
    "mailbox": get("admin"),
    "new": get("user"),
    "new/save": post("writer", project="docs", text="# A"),
    "new/sample": post("user"),
    "new/project/form": get("user"),
    "new/project": post("user", name="A"),
    **under("p/<slug:slug>/", WEB_PROJECT),
    **under("p/<slug:slug>/<int:number>/", WEB_REVIEW),
    "api/v1/me": get("user"),
    "api/v1/inbox": get("user"),
    "api/v1/projects": get("user") | post("user", slug="another"),
    "api/v1/projects/<slug:slug>": get("viewer") | {"PATCH": ("owner", {"name": "A"})},
    "api/v1/projects/<slug:slug>/reviews/<int:number>": get("viewer") | {"PATCH": ("writer", {"title": "A"})},
    **under("api/v1/projects/<slug:slug>/", API_PROJECT),
    **under("api/v1/projects/<slug:slug>/reviews/<int:number>/", API_REVIEW),
}

# The secret in the address decides, not a role. They have tests of their own.
BY_SECRET = {"setup/<str:token>", "invitations/<str:token>", "guest/<str:token>"}
