from django.urls import path

from reviewapp.api import check_settings, previews, projects, reference, reviews, tokens, webhooks

review = [
    path("tasks", reviews.Tasks.as_view()),
    path("pages/<path:path>", previews.OnePage.as_view()),
    path("previews/comment", previews.CommentPreview.as_view()),
    path("previews/suggestion", previews.SuggestionPreview.as_view()),
    path("previews/file", previews.FilePreview.as_view()),
]
project = [
    path("events", projects.History.as_view()),
    path("labels", projects.Labels.as_view()),
    path("milestones", projects.Milestones.as_view()),
    path("proposals", projects.Proposals.as_view()),
    path("check-settings/galley.toml", check_settings.Export.as_view()),
    path("check-settings/import", check_settings.Import.as_view()),
    path("check-settings/try", check_settings.Trial.as_view()),
    path("check-settings/rules", check_settings.Rules.as_view()),
    path("check-settings/custom/<str:id>", check_settings.OneTeamRule.as_view()),
    path("webhooks", webhooks.Webhooks.as_view()),
    path("webhooks/<int:id>", webhooks.OneWebhook.as_view()),
    path("webhooks/<int:id>/secret", webhooks.Secret.as_view()),
    path("webhooks/<int:id>/ping", webhooks.Ping.as_view()),
    path("webhooks/<int:id>/deliveries", webhooks.Deliveries.as_view()),
    path("webhook-deliveries/<int:id>", webhooks.OneDelivery.as_view()),
    path("webhook-deliveries/<int:id>/redeliver", webhooks.Redeliver.as_view()),
]
site = [
    path("openapi.json", reference.schema, name="api_schema"),
    path("docs", reference.docs, name="api_docs"),
    path("sample", projects.Sample.as_view()),
    path("tokens", tokens.Tokens.as_view()),
    path("tokens/<int:id>", tokens.OneToken.as_view()),
]
