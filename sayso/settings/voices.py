"""The voice check."""

from sayso.data_folder import speaker_model
from sayso.settings.environment import env

SAYSO_VOICE_METHOD = env.str("SAYSO_VOICE_METHOD", "default")
SAYSO_SPEAKER_MODEL = speaker_model()
