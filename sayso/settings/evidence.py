"""The seal, its timestamp, and where keys may come from."""

from sayso.settings.base import env

SAYSO_SEAL_FILE = env.str("SAYSO_SEAL_FILE", "")
SAYSO_SEAL_PASSWORD = env.str("SAYSO_SEAL_PASSWORD", "")
SAYSO_TIMESTAMP_URL = env.str("SAYSO_TIMESTAMP_URL", "")
# A key made on one machine's disk would be unknown to the others, and lost with its container.
SAYSO_MAY_GENERATE_KEY = not (env.str("DATABASE_URL", "") or env.str("SAYSO_S3_BUCKET", ""))
