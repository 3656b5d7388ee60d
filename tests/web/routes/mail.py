from tests.web.routes.core import get, post, under

CHOICE = get("subscriber!") | {"PUT": ("subscriber!", {"pace": "daily"})}

ROUTES = {
    "notifications": get("user"),
    "notifications/save": post("user", pace="daily", time_zone="Asia/Tokyo", digest_hour=9),
    "mailbox/retry": post("admin"),
    **under(
        "p/<slug:slug>/",
        {
            "mail": get("subscriber!"),
            "mail/save": post("subscriber!", pace="off"),
            "mail/reminders": post("owner", on=1, after_days=2),
        },
    ),
    **under(
        "api/v1/",
        {
            "me/mail": get("user") | {"PATCH": ("user", {"time_zone": "Asia/Tokyo"})},
            "admin/mail": get("admin"),
            "admin/mail/retry": post("admin"),
            "projects/<slug:slug>/mail": CHOICE,
            "projects/<slug:slug>/reminders": get("viewer") | {"PUT": ("owner", {"after_days": 2})},
            "projects/<slug:slug>/reviews/<int:number>/mail": CHOICE,
        },
    ),
}
BY_SECRET = {"unsubscribe/<str:token>"}


def prepare(team, review):
    """Ids for the routes' `name/<int:id>`, by name."""
    return {}
