from django.urls import include, path

from sayso.health import views as health

urlpatterns = [
    path("health", health.alive),
    path("ready", health.ready),
    path("metrics", health.metrics),
    path("", include("desk.urls")),
    path("", include("partners.urls")),
    path("", include("telephony.urls")),
]
