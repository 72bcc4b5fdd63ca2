from django.urls import path

from telephony.twilio import credentials, webhook

urlpatterns = [path(credentials.VOICE_PATH.lstrip("/"), webhook.voice)]
