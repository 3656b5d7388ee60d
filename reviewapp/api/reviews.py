"""Reviews: opening, listing, changing, and deciding."""

from typing import Any

from django.db import transaction
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from reviewapp.access import Level, is_member, one, require
from reviewapp.actions import guests, merging, reviewers, reviews, triage
from reviewapp.actions.events import permit, refuse_archived
from reviewapp.actions.submissions import submit
from reviewapp.api import shapes
from reviewapp.api.base import Call, ProjectCall, ReviewCall
from reviewapp.api.fields import Input, Number, Text, seen_revision, texts
from reviewapp.api.git import linked
from reviewapp.api.idempotency import once
from reviewapp.api.uploads import Sent, uploads_in
from reviewapp.models import GuestLink, Invitation, Review, Verdict
from reviewapp.queries import inbox
from reviewapp.queries.files import known_paths
from reviewapp.queries.merging import conflict_blockers, landings, merge_message
from reviewapp.queries.readiness import Readiness
from reviewapp.queries.timeline import events_of


class NewReview(Sent):
    title = Text(default="")
    description = Text(default=None, allow_null=True)
    draft = s.BooleanField(default=False)
    reviewers = texts(default=list)


class ReviewChanges(Input):
    title = Text(required=False)
    description = Text(required=False)
    state = s.ChoiceField(["draft", "open", "closed"], required=False)
    labels = texts(required=False)
    assignees = texts(required=False)
    milestone = Text(required=False, allow_null=True)
    locked = s.BooleanField(required=False)


class InboxQuery(Input):
    section = s.ChoiceField(["your_turn", "waiting", "merged", "all"], default="all")


class NewReviewer(Input):
    email = Text()


class NewSubmission(Input):
    verdict = s.ChoiceField(Verdict.values)
    body = Text(default="")
    revision = seen_revision()


class MergeOptions(Input):
    message = Text(default="")
    when_ready = s.BooleanField(default=False)
    revision = seen_revision()


class NewGuestLink(Input):
    days = Number(default=14)


class Switch(Input):
    subscribed = s.BooleanField()


class Inbox(Call):
    def get(self, request: Request) -> Response:
        section = self.query(InboxQuery)["section"]
        found = inbox.reviews_of(self.actor) if section == "all" else inbox.sections(self.actor)[section]
        found = found.filter(project__in=self.projects())
        return self.page(
            inbox.listed(inbox.narrowed(found, request.query_params.dict())), shapes.ListedReviewShape
        )


class Reviews(ProjectCall):
    def get(self, request: Request, **route: Any) -> Response:
        found = inbox.narrowed(self.project.reviews.all(), request.query_params.dict())
        return self.page(inbox.listed(found).order_by("-number"), shapes.ListedReviewShape)

    def post(self, request: Request, **route: Any) -> Response:
        require(self.actor, Level.WRITER, self.project)  # before anything is fetched
        refuse_archived(self.project)
        given = self.body(NewReview)
        if response := linked(self, given):
            return response
        options = {key: given[key] for key in ("title", "description", "draft", "reviewers", "message")}
        uploads = uploads_in(request, given, known_paths(self.project))

        def act() -> Response:
            url = given["url"]
            review = reviews.open_review(self.project, uploads, by=self.actor, source_url=url, **options)
            return Response(shapes.ReviewShape(review).data, 201)

        return once(request, given, uploads, act)


class OneReview(ReviewCall):
    def get(self, request: Request, **route: Any) -> Response:
        hidden = {} if is_member(self.actor, self.review.project) else {"merge_message": ""}
        return Response({**shapes.ReviewShape(self.review).data, **hidden})

    @transaction.atomic
    def patch(self, request: Request, **route: Any) -> Response:
        review, by = self.review, self.actor
        permit(review, by, Level.REVIEWER)
        for name, value in self.body(ReviewChanges).items():
            match name:
                case "title":
                    reviews.retitle(review, value, by=by)
                case "description":
                    reviews.describe(review, value, by=by)
                case "state":
                    reviews.set_state(review, Review.State(value), by=by)
                case "labels":
                    triage.set_labels(review, value, by=by)
                case "assignees":
                    triage.set_assignees(review, value, by=by)
                case "milestone":
                    triage.set_milestone(review, value or "", by=by)
                case "locked":
                    triage.set_locked(review, value, by=by)
        return self.get(request)


class Events(ReviewCall):
    def get(self, request: Request, **route: Any) -> Response:
        return self.page(events_of(self.review), shapes.EventShape)


class Reviewers(ReviewCall):
    def get(self, request: Request, **route: Any) -> Response:
        rows = self.review.reviewers.select_related("actor", "verdict_revision").order_by("id")
        return self.page(rows, shapes.ReviewerShape)

    def post(self, request: Request, **route: Any) -> Response:
        asked = reviewers.request_review(self.review, self.body(NewReviewer)["email"], by=self.actor)
        shape = (
            shapes.InvitationShape(asked) if isinstance(asked, Invitation) else shapes.ReviewerShape(asked)
        )
        return Response(shape.data, 201)


class OneReviewer(ReviewCall):
    def delete(self, request: Request, handle: str, **route: Any) -> Response:
        reviewer = one(self.review.reviewers.all(), "reviewer", actor__handle=handle)
        reviewers.withdraw_request(self.review, reviewer.actor, by=self.actor)
        return Response(status=204)


class Submissions(ReviewCall):
    def get(self, request: Request, **route: Any) -> Response:
        rows = self.review.submissions.select_related("author", "revision").order_by("id")
        return self.page(rows, shapes.SubmissionShape)

    def post(self, request: Request, **route: Any) -> Response:
        given = self.body(NewSubmission)
        made = submit(
            self.review, Verdict(given["verdict"]), given["body"], by=self.actor, seen=given["revision"]
        )
        return Response(shapes.SubmissionShape(made).data, 201)


class Merge(ReviewCall):
    def get(self, request: Request, **route: Any) -> Response:
        readiness = Readiness(self.review)
        blockers = readiness.blockers + conflict_blockers(landings(self.review))
        details = [blocker.as_dict() for blocker in blockers]
        message = merge_message(self.review, readiness) if is_member(self.actor, self.review.project) else ""
        return Response({"blockers": details, "message": message})

    def post(self, request: Request, **route: Any) -> Response:
        given = self.body(MergeOptions)
        action = merging.queue_merge if given["when_ready"] else merging.merge_review
        action(self.review, by=self.actor, message=given["message"], seen=given["revision"])
        return Response(shapes.ReviewShape(self.review).data, 202 if given["when_ready"] else 200)

    def delete(self, request: Request, **route: Any) -> Response:
        merging.unqueue_merge(self.review, by=self.actor)
        return Response(status=204)


class SignOff(ReviewCall):
    def post(self, request: Request, **route: Any) -> Response:
        merging.sign_off(self.review, by=self.actor)
        return Response(shapes.ReviewShape(self.review).data)


class Subscription(ReviewCall):
    def get(self, request: Request, **route: Any) -> Response:
        return Response(
            {"subscribed": self.review.subscriptions.filter(actor=self.actor, is_on=True).exists()}
        )

    def put(self, request: Request, **route: Any) -> Response:
        triage.set_subscribed(self.review, self.body(Switch)["subscribed"], by=self.actor)
        return self.get(request)


class GuestLinks(ReviewCall):
    def get(self, request: Request, **route: Any) -> Response:
        require(self.actor, Level.WRITER, self.review.project)
        return self.page(GuestLink.live().filter(review=self.review).order_by("id"), shapes.GuestLinkShape)

    def post(self, request: Request, **route: Any) -> Response:
        link = guests.make_guest_link(self.review, days=self.body(NewGuestLink)["days"], by=self.actor)
        return Response(shapes.GuestLinkShape(link).data, 201)


class OneGuestLink(ReviewCall):
    def delete(self, request: Request, id: int, **route: Any) -> Response:
        guests.revoke_guest_link(
            self.review, one(self.review.guest_links.all(), "link", pk=id), by=self.actor
        )
        return Response(status=204)
