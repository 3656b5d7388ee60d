from reviewapp.git.forges.github import GitHub
from reviewapp.git.forges.records import Person
from reviewapp.git.remotes import Remote
from reviewapp.lib.encryption import encrypt
from reviewapp.models.git import Link
from reviewapp.models.pulls import Connection, TrackedPull
from reviewapp.pulls.people import account_of
from tests.web.routes.core import get, post, under

REMOTE = "http://127.0.0.1:9/acme/tide.git"  # the guard refuses it, so nothing is called
CONNECT = {"url": REMOTE, "token": "a"}

ROUTES = {
    "connect": get("user"),
    "connect/save": post("user?", CONNECT),
    "forge-accounts": get("user"),
    "forge-accounts/<int:id>/unlink": post("holder"),
    "p/<slug:slug>/<int:number>/mirroring": post("owner", on=1),
    **under(
        "p/<slug:slug>/",
        {
            "repositories/<int:id>": get("owner!"),
            "repositories/<int:id>/save": post("owner"),
            "repositories/<int:id>/publishing": post("owner", on=1),
            "repositories/<int:id>/application": post("owner"),
            "repositories/<int:id>/token": post("owner?", token="a"),
            "repositories/<int:id>/bring-in": post("owner"),
            "repositories/<int:id>/disconnect": post("owner!"),
            "repositories/<int:id>/sign-in": post("member!"),
        },
    ),
    **under(
        "api/v1/projects/<slug:slug>/",
        {
            "repositories": get("owner!") | post("owner?", CONNECT),
            "repositories/<int:id>": get("owner!") | {"PATCH": ("owner", {}), "DELETE": ("owner!", {})},
            "repositories/<int:id>/deliveries": get("owner!"),
            "repositories/<int:id>/bring-in": post("owner"),
            "reviews/<int:number>/mirroring": {"PUT": ("owner", {"mirrors_comments": True})},
        },
    ),
}
BY_SECRET = {"hooks/repositories/<int:id>", "forge-accounts/callback/<slug:key>"}


def prepare(team, review):
    """Rows only, beside the link that `git.prepare` made."""
    link = Link.objects.get(review__number=review.number)
    facts = {"forge": "github", "is_public": False, "hook_secret": encrypt("a"), "client_id": "a"}
    connection = Connection.objects.create(project=link.project, remote=REMOTE, **facts)
    TrackedPull.objects.create(link=link, connection=connection)
    account = account_of(GitHub(Remote.parse(REMOTE), None), Person("1", "reader"))
    team.reader.actor.forge_accounts.add(account)
    return {"repositories": connection.pk, "forge-accounts": account.pk}
