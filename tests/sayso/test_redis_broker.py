import json

from kombu import Connection

from sayso.running.sandbox import sandbox_environment
from tests.end_to_end.installation import sayso

OPTIONS = "from django.conf import settings; import json; print(json.dumps(settings.%s))"


def test_a_worker_that_takes_a_job_as_redis_stops_has_room_for_the_next(redis, tmp_path):
    environment = sandbox_environment(tmp_path, **redis.settings)
    printed = sayso(environment, "manage", "shell", "-c", OPTIONS % "CELERY_BROKER_TRANSPORT_OPTIONS").stdout
    options = json.loads(printed.splitlines()[-1])
    with Connection(environment["REDIS_URL"], transport_options=options) as connection:
        queue = connection.SimpleQueue("outage")
        queue.put("job")
        message, slots = queue.get(timeout=5), queue.channel.qos
        slots.prefetch_count = 1
        assert not slots.can_consume()
        redis.stop()
        try:
            message.ack()
        finally:
            redis.start()
        assert slots.can_consume()
