"""What only the process that holds the calls can measure."""

from prometheus_client import Gauge, Histogram

CALLS_UNDER_WAY = Gauge("sayso_calls_under_way", "Calls that this process is holding.")
VERDICT_SECONDS = Histogram(
    "sayso_verdict_seconds",
    "From the end of a caller's turn to its verdict.",
    buckets=(0.025, 0.05, 0.1, 0.2, 0.3, 0.5, 1, 2, 5),
)
