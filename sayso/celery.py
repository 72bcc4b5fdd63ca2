import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "sayso.settings")

app = Celery("sayso")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()
