from telephony.models.call_requests import CallRequest, RequestState
from telephony.models.packs import PromptPack
from telephony.models.renderings import PendingRendering, Rendering
from telephony.models.uploads import LongUpload, UploadState

__all__ = [
    "CallRequest",
    "LongUpload",
    "PendingRendering",
    "PromptPack",
    "Rendering",
    "RequestState",
    "UploadState",
]
