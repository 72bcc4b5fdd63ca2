# Example Prometheus alerts. Every process reports the database's figures alike, hence max().
groups:
  - name: sayso
    rules:
      - alert: SaysoDown
        expr: up{job="sayso"} == 0
        for: 2m
        annotations:
          summary: A Sayso process does not answer, or cannot reach its database.
      - alert: SaysoJobsWaiting
        expr: max(sayso_oldest_job_seconds) > 300
        annotations:
          summary: Jobs are waiting. Check the workers, the schedule and Redis with `sayso doctor`.
      - alert: SaysoJobsGivenUp
        expr: max(sayso_failed_jobs) > 0
        annotations:
          summary: A job was given up. Mend its cause, and retry it from the admin.
      - alert: SaysoVerdictsSlow
        expr: histogram_quantile(0.95, sum by (le) (rate(sayso_verdict_seconds_bucket[10m]))) > 0.5
        for: 10m
        annotations:
          summary: Callers wait over half a second for a verdict. Add call servers.
      - alert: SaysoCallsFailing
        expr: max(sayso_calls_last_hour{outcome=~"busy|fault|lost"}) > 5
        annotations:
          summary: Callers are being turned away or cut off.
      - alert: SaysoReviewsWaiting
        expr: max(sayso_oldest_flag_seconds) > 86400
        annotations:
          summary: A case has waited over a day for an auditor.
      - alert: SaysoWebhooksFailing
        expr: max(sayso_failing_webhooks) > 0
        for: 1h
        annotations:
          summary: A partner's endpoint has been failing for an hour.
