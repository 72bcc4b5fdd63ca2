"""The schedule with its sweep taken out, which shows that the harness can fail. The product has no such setting."""

import os
import threading

import django

if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "sayso.settings"
    django.setup()

    from signatures import jobs, schedule

    del schedule._chores[jobs.sweep]
    schedule.run_until(threading.Event())
