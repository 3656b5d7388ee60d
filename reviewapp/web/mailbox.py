"""The admin's view of mail."""

from django.http import HttpResponse

from reviewapp.errors import NotFound
from reviewapp.models import Delivery
from reviewapp.notify.mailbox import newest_mail
from reviewapp.web.visits import Visit, page


@page
def mailbox(visit: Visit) -> HttpResponse:
    if not visit.user.is_admin:
        raise NotFound
    failed = Delivery.objects.filter(state=Delivery.State.FAILED).order_by("-id")[:20]
    return visit.render("mailbox.html", mails=newest_mail(50), failed=failed)
