from django.urls import path, re_path

from telephony.page import views

app_name = "signing"
urlpatterns = [
    path("<token>", views.page, name="page"),
    path("<token>/status", views.status, name="status"),
    path("<token>/document", views.document, name="document"),
    path("<token>/pages/<int:number>.png", views.picture, name="picture"),
    path("<token>/shown", views.shown, name="shown"),
    path("<token>/browser", views.in_browser, name="browser"),
    path("<token>/call-me", views.call_me, name="call_me"),
    path("<token>/decline", views.decline, name="decline"),
    path("<token>/copy", views.copy, name="copy"),
    re_path("^(?P<token>.*)$", views.page),
]
