"""The seal and its timestamp."""

from sayso.settings.environment import env

SAYSO_SEAL_FILE = env.str("SAYSO_SEAL_FILE", "")
SAYSO_SEAL_PKCS11 = env.str("SAYSO_SEAL_PKCS11", "")
SAYSO_SEAL_PKCS11_TOKEN = env.str("SAYSO_SEAL_PKCS11_TOKEN", "")
SAYSO_SEAL_PKCS11_KEY = env.str("SAYSO_SEAL_PKCS11_KEY", "seal")
SAYSO_SEAL_VALIDATION_DATA = env.bool("SAYSO_SEAL_VALIDATION_DATA", True)
SAYSO_SEAL_PASSWORD = env.str("SAYSO_SEAL_PASSWORD", "")
SAYSO_TIMESTAMP_URL = env.str("SAYSO_TIMESTAMP_URL", "")
