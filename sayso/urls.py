from django.urls import include, path

urlpatterns = [
    path("", include("desk.urls")),
    path("", include("partners.urls")),
    path("", include("telephony.urls")),
    path("", include("signatures.evidence.public")),
]
