"""Linked reviews, for tests that run the worker's jobs themselves."""

import json

from tests.support.git_server import TOKEN
from tests.support.team import PROJECT, OpenReview, work


def start(team, url, status=202, **more):
    body = json.dumps({"url": url, **more})
    response = team.writer.client.post(
        f"/api/v1{PROJECT}/reviews", body, "application/json", headers={"Prefer": "respond-async"}
    )
    assert response.status_code == status, response.content
    return response.json()


def fetched(team, url, **more):
    """The link, once the worker has tried it."""
    id = start(team, url, **more)["id"]
    work()
    return team.writer.get(f"{PROJECT}/links/{id}")


def link(team, url, **more):
    made = fetched(team, url, **more)
    assert made["state"] == "synced", made["error"]
    return LinkedReview(team, made["review"])


def give_token(team, address, token=TOKEN):
    return team.owner.post(f"{PROJECT}/git/credentials", 201, address=address, secret=token)


class LinkedReview(OpenReview):
    def link(self):
        return self.team.writer.get(f"{self}/link")

    def sync(self):
        self.team.writer.post(f"{self}/sync", 202)
        work()
        return self.link()

    def push(self, **more):
        self.team.writer.post(f"{self}/pushes", 202, **more)
        work()
        return self.team.writer.list(f"{self}/pushes")[-1]

    def paths(self):
        return [file["path"] for file in self.team.writer.list(f"{self}/files")]

    def changes(self):
        return {change["path"]: change["status"] for change in self.team.writer.list(f"{self}/changes")}

    def reword(self, words, better, path="README.md"):
        self.apply(self.suggest(words, better, path=path))
        work()
