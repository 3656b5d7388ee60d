from reviewapp.models import Thread
from reviewapp.models.claims import Claim
from tests.web.routes.core import SPAN, get, post, under

WEB, API = "p/<slug:slug>/", "api/v1/projects/<slug:slug>/"
PERMALINK = "tide.py#L1"
WEB_REVIEW = {
    "feedback": get("known!"),
    "threads/<int:id>/addressed": post("mine"),
    "threads/<int:id>/not-addressed": post("mine"),
    "threads/<int:id>/rule": get("writer"),
    "threads/<int:id>/rule/preview": get("writer"),
    "threads/<int:id>/rule/save": post("writer"),
    "evidence": post("reviewer", permalink=PERMALINK),
    "evidence/<int:id>": get("reviewer!"),
    "claims": post("reviewer", permalink=PERMALINK, **SPAN),
    "claims/<int:id>/confirm": post("reviewer"),
    "claims/<int:id>/untie": post("reviewer"),
}
API_REVIEW = {
    "feedback": get("viewer"),
    "threads/<int:id>/feedback": {"PUT": ("mine", {"state": "confirmed"})},
    "threads/<int:id>/rule": get("writer") | post("writer"),
    "evidence": post("reviewer", permalink=PERMALINK),
    "evidence/<int:id>": get("reviewer!"),
    "claims": get("viewer") | post("reviewer", permalink=PERMALINK, **SPAN),
    "claims/<int:id>": get("viewer") | {"DELETE": ("reviewer", {})},
    "claims/<int:id>/confirm": post("reviewer"),
}
ROUTES = {
    **under(f"{WEB}<int:number>/", WEB_REVIEW),
    **under(f"{API}reviews/<int:number>/", API_REVIEW),
    f"{WEB}rule-offers/<int:id>/decline": post("writer"),
    f"{API}rule-offers": get("writer!"),
    f"{API}rule-offers/<int:id>": {"DELETE": ("writer", {})},
}
BY_SECRET = set()


def prepare(team, review):
    """Ids for the routes' `name/<int:id>`, by name."""
    thread = Thread.objects.get(pk=review.comment("queue")["id"])
    evidence = thread.review.evidence.create(
        state="read", commit="v1", path="a.py", first=1, last=1, text="a"
    )
    return {
        "rule-offers": thread.review.project.replacements.create(key="a → b", old="a", new="b").pk,
        "evidence": evidence.pk,
        "claims": Claim.objects.create(thread=thread, words="queue", evidence=evidence).pk,
    }
