"""The form that the demo fills and signs. `training/demo_form.py` draws it."""

from pathlib import Path

FORM = Path(__file__).with_name("application.pdf")
PLACES = {"signature_field": "signature", "date_field": "signed_on"}
FIELDS = {
    "quote": "Q2027001",
    "born": "07/04/1956",
    "telephone": "+1 202 555 0143",
    "street": "12 Station Road",
    "city": "Sampleton",
    "state": "TX",
    "zip": "00000",
    "kind": "Town house",
    "built": "1987",
    "smoke_alarms": True,
    "burglar_alarm": True,
    "main_home": "Yes",
    "claimed": "Yes",
    "claims": "March 2024. A burst pipe in the kitchen, repaired for $1,850.",
    "dwelling": "$240,000",
    "contents": "$60,000",
    "deductible": "$1,000",
    "premium": "$420",
    "payment": "Yearly",
}
