from django.urls import include, path

from reviewapp.web import health, metrics

urlpatterns = [
    path("healthz", health.healthz),
    path("livez", health.livez),
    path("readyz", health.readyz),
    path("metrics", metrics.metrics),
    path("api/v1/", include("reviewapp.api.urls")),
    path("accounts/", include("allauth.urls")),
    path("", include("reviewapp.web.urls")),
]

handler404 = "reviewapp.web.failures.not_found"
handler429 = "reviewapp.web.failures.too_many"  # allauth's
handler500 = "reviewapp.web.failures.server_error"
