from telephony.models.call_requests import CallRequest, RequestState
from telephony.models.packs import PromptPack

__all__ = ["CallRequest", "PromptPack", "RequestState"]
