from telephony.models.call_requests import CallRequest, RequestState
from telephony.models.packs import PromptPack
from telephony.models.uploads import LongUpload, UploadState

__all__ = ["CallRequest", "LongUpload", "PromptPack", "RequestState", "UploadState"]
