from kombu import Connection

from sayso.running.sandbox import sandbox_environment
from tests.end_to_end.installation import setting


def test_a_worker_that_takes_a_job_as_redis_stops_has_room_for_the_next(redis, tmp_path):
    environment = sandbox_environment(tmp_path, **redis.settings)
    options = setting(environment, "CELERY_BROKER_TRANSPORT_OPTIONS")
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
