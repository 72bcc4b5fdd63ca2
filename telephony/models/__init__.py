from telephony.models.call_requests import CallRequest, RequestState

__all__ = ["CallRequest", "RequestState"]
