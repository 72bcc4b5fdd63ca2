"""The seal and its timestamp."""

from sayso.settings.environment import env

SAYSO_SEAL_FILE = env.str("SAYSO_SEAL_FILE", "")
SAYSO_SEAL_PASSWORD = env.str("SAYSO_SEAL_PASSWORD", "")
SAYSO_TIMESTAMP_URL = env.str("SAYSO_TIMESTAMP_URL", "")
