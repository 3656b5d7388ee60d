from django.urls import URLPattern, URLResolver, include, path

from reviewapp.api import checks, projects, reviews, revisions, routes, threads

review = [
    path("events", reviews.Events.as_view()),
    path("reviewers", reviews.Reviewers.as_view()),
    path("reviewers/<slug:handle>", reviews.OneReviewer.as_view()),
    path("submissions", reviews.Submissions.as_view()),
    path("merge", reviews.Merge.as_view()),
    path("sign-off", reviews.SignOff.as_view()),
    path("subscription", reviews.Subscription.as_view()),
    path("guest-links", reviews.GuestLinks.as_view()),
    path("guest-links/<int:id>", reviews.OneGuestLink.as_view()),
    path("revisions", revisions.Revisions.as_view()),
    path("revisions/<int:revision>/restore", revisions.Restore.as_view()),
    path("catch-up", revisions.CatchUp.as_view()),
    path("apply", revisions.Apply.as_view()),
    path("zip", revisions.Zip.as_view()),
    path("patch", revisions.Patch.as_view()),
    path("files", revisions.Files.as_view()),
    path("files/<path:path>", revisions.OneFile.as_view()),
    path("viewed/<path:path>", revisions.Viewed.as_view()),
    path("changes", revisions.Changes.as_view()),
    path("changes/<path:path>", revisions.OneChange.as_view()),
    path("checks", checks.Checks.as_view()),
    path("findings", checks.Findings.as_view()),
    path("findings/<int:id>", checks.OneFinding.as_view()),
    path("threads", threads.Threads.as_view()),
    path("threads/<int:id>", threads.OneThread.as_view()),
    path("threads/<int:id>/comments", threads.Replies.as_view()),
    path("threads/<int:id>/reject", threads.Reject.as_view()),
    path("comments/<int:id>", threads.OneComment.as_view()),
    path("comments/<int:id>/send", threads.Send.as_view()),
    path("comments/<int:id>/history", threads.History.as_view()),
    path("comments/<int:id>/reactions/<str:emoji>", threads.OneReaction.as_view()),
    path("attachments", threads.Attachments.as_view()),
    path("attachments/<uuid:id>", threads.OneAttachment.as_view()),
    *routes.review,
]

project: list[URLPattern | URLResolver] = [
    path("check-settings", projects.CheckSettings.as_view()),
    path("vocabulary", projects.Vocabulary.as_view()),
    path("members", projects.Members.as_view()),
    path("members/<slug:handle>", projects.OneMember.as_view()),
    path("invitations", projects.Invitations.as_view()),
    path("invitations/<int:id>", projects.OneInvitation.as_view()),
    path("published", projects.Published.as_view()),
    path("published/<path:path>", projects.OnePublished.as_view()),
    *routes.project,
    path("reviews", reviews.Reviews.as_view()),
    path("reviews/<int:number>", reviews.OneReview.as_view()),
    path("reviews/<int:number>/", include(review)),
]

urlpatterns = [
    path("me", projects.Me.as_view()),
    path("inbox", reviews.Inbox.as_view()),
    *routes.site,
    path("projects", projects.Projects.as_view()),
    path("projects/<slug:slug>", projects.OneProject.as_view()),
    path("projects/<slug:slug>/", include(project)),
]
