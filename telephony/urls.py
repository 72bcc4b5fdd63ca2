from django.urls import include, path

from telephony.asterisk import dialplan
from telephony.call_me import callbacks
from telephony.twilio import credentials, webhook

urlpatterns = [
    path("sign/", include("telephony.page.urls")),
    path(credentials.VOICE_PATH.lstrip("/"), webhook.voice),
    path("twilio/calls/<uuid:call_id>/after", webhook.after_stream, name="twilio_after_stream"),
    path("twilio/requests/<uuid:request_id>/answer", callbacks.answer, name="call_me_answer"),
    path("twilio/requests/<uuid:request_id>/status", callbacks.status, name="call_me_status"),
    path("asterisk/ticket", dialplan.ticket),
    path("asterisk/transfer", dialplan.transfer),
]
