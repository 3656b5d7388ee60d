"""Reminding reviewers who have kept a review waiting."""

from datetime import timedelta

from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.text import get_text_list

from reviewapp.access import Level
from reviewapp.actions.events import Kind, locked, record, record_for_project, writing_project
from reviewapp.errors import Invalid
from reviewapp.models import Actor, Project, Review, Reviewer
from reviewapp.models.mail import ReminderRule

LONGEST_DAYS = 30
MOST_REMINDERS = 3  # for one wait


def reminder_days(project: Project) -> int | None:
    return ReminderRule.objects.filter(project=project).values_list("after_days", flat=True).first()


def set_reminders(project: Project, after_days: int | None, *, by: Actor) -> None:
    """None turns them off."""
    with writing_project(project, by, Level.OWNER):
        if after_days is not None and not 1 <= after_days <= LONGEST_DAYS:
            raise Invalid("bad_days", f"A reminder comes after 1 to {LONGEST_DAYS} days.")
        if after_days == reminder_days(project):
            return
        ReminderRule.objects.filter(project=project).delete()
        if after_days:
            ReminderRule.objects.create(project=project, after_days=after_days)
        record_for_project(project, Kind.SETTINGS_CHANGED, by=by, names="reminders")


def remind_late_reviewers() -> None:
    for rule in ReminderRule.objects.filter(project__archived_at=None):
        for review in Review.objects.filter(pk__in=_late(rule).values("review")):
            _remind(review, rule)


def _late(rule: ReminderRule) -> QuerySet[Reviewer]:
    return Reviewer.objects.filter(
        review__project=rule.project_id,
        waiting_since__lte=timezone.now() - timedelta(days=rule.after_days),
        reminders__lt=MOST_REMINDERS,
        actor__kind=Actor.Kind.USER,
    ).exclude(review__status=Review.Status.AWAITING_MERGE)


def _remind(review: Review, rule: ReminderRule) -> None:
    with locked(review):
        late = _late(rule).filter(review=review)
        if people := [reviewer.actor for reviewer in late.select_related("actor").order_by("pk")]:
            late.update(waiting_since=timezone.now(), reminders=F("reminders") + 1)
            names = str(get_text_list([person.name for person in people], "and"))
            data = {"names": names, "actors": [person.pk for person in people]}
            record(review, Kind.REMINDED, by=Actor.bot(), data=data)
