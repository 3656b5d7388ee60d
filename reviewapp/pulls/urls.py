from django.urls import path

from reviewapp.http.routing import routes
from reviewapp.pulls import api, views

urlpatterns = routes(
    site=[
        path("connect", views.connect_page, name="connect"),
        path("connect/save", views.connect, name="connect_save"),
        path("hooks/repositories/<int:id>", views.hook, name="repository_hook"),
        path("forge-accounts", views.accounts, name="forge_accounts"),
        path("forge-accounts/callback/<slug:key>", views.finish_linking, name="forge_accounts_callback"),
        path("forge-accounts/<int:id>/unlink", views.unlink, name="forge_account_unlink"),
    ],
    project=[
        path("repositories/<int:id>", views.repository, name="repository"),
        path("repositories/<int:id>/save", views.save, name="repository_save"),
        path("repositories/<int:id>/publishing", views.choose_publishing, name="repository_publishing"),
        path("repositories/<int:id>/application", views.save_application, name="repository_application"),
        path("repositories/<int:id>/token", views.replace_token, name="repository_token"),
        path("repositories/<int:id>/sign-in", views.begin_linking, name="repository_sign_in"),
        path("repositories/<int:id>/bring-in", views.bring_in, name="repository_bring_in"),
        path("repositories/<int:id>/disconnect", views.disconnect, name="repository_disconnect"),
    ],
    review=[path("mirroring", views.set_mirroring, name="review_mirroring")],
    api_project=[
        path("repositories", api.Repositories.as_view(), name="api_repositories"),
        path("repositories/<int:id>", api.OneRepository.as_view(), name="api_repository"),
        path("repositories/<int:id>/deliveries", api.Deliveries.as_view(), name="api_repository_deliveries"),
        path("repositories/<int:id>/bring-in", api.OpenPulls.as_view(), name="api_repository_bring_in"),
    ],
    api_review=[path("mirroring", api.ReviewMirroring.as_view(), name="api_review_mirroring")],
)
