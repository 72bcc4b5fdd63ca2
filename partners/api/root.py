from ninja import NinjaAPI, Swagger

from partners.api import documents, problems, signatures
from partners.api.access import KeyAuth

api = NinjaAPI(
    title="Sayso",
    version="1",
    description="Sign documents by voice over the telephone. Errors follow RFC 9457.",
    urls_namespace="api",
    auth=KeyAuth(),
    docs=Swagger(settings={"validatorUrl": None}),  # the validator is on another host
)
problems.install(api)
api.add_router("", documents.router)
api.add_router("", signatures.router)
