from django.urls import path, re_path

from partners.api import problems
from partners.api.root import api
from partners.messages.reports import sms_report

urlpatterns = [
    path("api/v1/", api.urls),
    re_path(r"^api/", problems.no_such_path),
    path("twilio/messages/<uuid:message_id>", sms_report, name="sms_report"),
]
