"""A stand-in for the calls that Galley makes to GitHub, Gitea and GitLab, built from their docs."""

import itertools
import json
import re
from urllib.parse import parse_qs, quote

from tests.support.git_server import TOKEN

PAGE_SIZE = 2  # smaller than what is asked for, as a server may choose


class Forge:
    """Pull request 7 of `repo`, from the branch `docs` of `source`."""

    def __init__(self, repo, kind, source=None):
        self.repo, self.kind, self.source = repo, kind, source or repo
        self.base = repo.tip()
        self.statuses, self.comments, self.refusals, self.calls = [], {}, [], []
        self.ids = itertools.count(100)
        is_gitlab = kind == "gitlab"
        self.ref = "refs/merge-requests/7/head" if is_gitlab else "refs/pull/7/head"
        self.url = (
            repo.page + {"github": "/pull/7", "gitea": "/pulls/7", "gitlab": "/-/merge_requests/7"}[kind]
        )
        root = f"/api/v4/projects/{quote(repo.name, safe='')}"
        notes = f"{root}/merge_requests/7/notes"
        self.routes = {
            f"GET {root}/merge_requests/7": self.merge_request,
            "GET /api/v4/projects/2": lambda *_: (200, {"http_url_to_repo": self.source.url}),
            f"PUT {notes}/(\\d+)": self.edit,
        }
        if not is_gitlab:
            root = f"/api/{'v1' if kind == 'gitea' else 'v3'}/repos/{repo.name}"
            notes = f"{root}/issues/7/comments"
            self.routes = {
                f"GET {root}/pulls/7": self.pull,
                f"PATCH {root}/issues/comments/(\\d+)": self.edit,
            }
        self.routes |= {
            f"POST {root}/statuses/([0-9a-f]{{40}})": self.status,
            f"GET {notes}": self.page,
            f"POST {notes}": self.add,
        }
        self.notes = repo.server.url + notes
        repo.server.api = self.answer

    def answer(self, request, body):
        path, _, query = request.path.partition("?")
        self.calls.append(f"{request.command} {path}")
        if self.refusals:
            status, headers, message = self.refusals.pop(0)
            return status, headers, json.dumps({"message": message}).encode()
        if request.headers.get("Authorization") != f"Bearer {TOKEN}" and (body or self.repo.private):
            return 401, {}, b'{"message": "Requires authentication"}'
        for pattern, act in self.routes.items():
            if match := re.fullmatch(pattern, self.calls[-1]):
                status, content, *headers = act(
                    json.loads(body) if body else parse_qs(query), *match.groups()
                )
                return status, dict(headers), json.dumps(content).encode()
        return 404, {}, b'{"message": "Not Found"}'

    def pull(self, _):
        head = {"ref": "docs", "repo": {"clone_url": self.source.url}}
        return 200, {
            "title": "Explain the queue",
            "body": "From the forge.",
            "head": head,
            "base": {"sha": self.base},
        }

    def merge_request(self, _):
        return 200, {
            "title": "Explain the queue",
            "description": "From the forge.",
            "source_branch": "docs",
            "source_project_id": 1 if self.source is self.repo else 2,
            "target_project_id": 1,
            "diff_refs": {"base_sha": self.base},
        }

    def status(self, given, commit):
        states = {"pending", "success"} | (
            {"running", "failed", "canceled"} if self.kind == "gitlab" else {"error", "failure"}
        )
        if given["state"] not in states or len(given["description"]) > 140:
            return 422, {"message": "Validation Failed"}
        was = [each["state"] for each in self.statuses if each["commit"] == commit][-1:]
        if self.kind == "gitlab" and was == [given["state"]] == ["pending"]:
            return 400, {"message": "Cannot transition status via :enqueue from :pending"}
        self.statuses.append(given | {"commit": commit})
        return 201, given

    def page(self, query):
        number = int(query.get("page", [1])[0])
        rows = [{"id": id, "body": body} for id, body in self.comments.items()]
        more = [("Link", f'<{self.notes}?page={number + 1}>; rel="next"')] * (len(rows) > number * PAGE_SIZE)
        return 200, rows[(number - 1) * PAGE_SIZE : number * PAGE_SIZE], *more

    def add(self, given):
        self.comments[id := next(self.ids)] = given["body"]
        return 201, {"id": id, **given}

    def edit(self, given, id):
        if int(id) not in self.comments:
            return 404, {"message": "Not Found"}
        self.comments[int(id)] = given["body"]
        return 200, {"id": int(id), **given}
