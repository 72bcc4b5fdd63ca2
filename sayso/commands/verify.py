"""Check an evidence bundle, offline, and say what holds. The exit status is 0 only if all of it does."""

import sys
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from cryptography import x509

from signatures.evidence import manifest
from signatures.evidence.bundles.verifying import SoundBundle, UnsoundBundleError, verify

MAX_FAULTS_SHOWN = 50
_WORDS = {
    "agrees": "words heard as written; ",
    "differs": "words heard DIFFER from the statement; ",
    "unheard": "words not heard a second time; ",
}
_VOICE = {
    "reference": "no earlier voice to compare",
    "opted_out": "voice not checked",
    "not_used": "voice not checked",
    "match": "voice matched",
    "mismatch": "voice did not match",
}


def run(parser: ArgumentParser, arguments: list[str]) -> None:
    parser.add_argument("bundle", type=Path, metavar="BUNDLE", help="the ZIP file")
    certificates = partial(
        parser.add_argument, type=_certificates, action="extend", default=[], metavar="CERT"
    )
    certificates(
        "--trust", required=True, help="the seal's certificate, or several, from a source that you trust"
    )
    certificates("--trust-timestamps", help="require a timestamp from an authority under this certificate")
    options = parser.parse_args(arguments)
    try:
        with options.bundle.open("rb") as file:
            bundle = verify(file, options.trust)
        _say(list(_what_holds(bundle, _timestamp(bundle, options.trust_timestamps))))
    except OSError as error:
        parser.error(f"cannot read {options.bundle}: {error.strerror}")
    except UnsoundBundleError as unsound:
        faults = [f"  {fault}" for fault in unsound.args[:MAX_FAULTS_SHOWN]]
        more = (
            [f"  There are {len(unsound.args) - len(faults)} more faults."]
            if len(unsound.args) > len(faults)
            else []
        )
        _say(["NOT VERIFIED. Do not rely on this bundle.", *faults, *more])
        sys.exit(1)


def _certificates(path: str) -> list[x509.Certificate]:
    try:
        data = Path(path).read_bytes()
        return (
            x509.load_pem_x509_certificates(data)
            if b"-----" in data
            else [x509.load_der_x509_certificate(data)]
        )
    except OSError as error:
        raise ArgumentTypeError(f"cannot read {path}: {error.strerror}") from error
    except ValueError as error:
        raise ArgumentTypeError(f"{path} holds no certificate") from error


def _timestamp(bundle: SoundBundle, roots: list[x509.Certificate]) -> str:
    if bundle.timestamp is None:
        if roots:
            raise UnsoundBundleError("The bundle has no timestamp.")
        return "It has no independent timestamp, so its times rest on the operator's clock."
    from signatures.evidence.authorities import timestamp_checking  # slow to import

    stamp = timestamp_checking.check(bundle.timestamp, bundle.sums, roots)
    trust = "the trusted authority" if roots else "an authority that was not checked (see --trust-timestamps)"
    return f"It was timestamped at {stamp.at:%Y-%m-%d %H:%M:%S} UTC by {trust}: {stamp.authority}."


def _what_holds(bundle: SoundBundle, timestamp: str) -> Iterator[str]:
    described = bundle.manifest
    yield "VERIFIED, but it is a TEST and binds nobody." if described["is_test"] else "VERIFIED."
    yield f"  The trusted seal signed this bundle: {bundle.seal.subject.rfc4514_string()},"
    yield f"    with the fingerprint {manifest.fingerprint(bundle.seal)}."
    yield f"  Its {len(described['members'])} files are unchanged, none is missing, and none was added."
    yield f"  {manifest.SEALED} begins with {manifest.ORIGINAL}, the file that was sent for signing."
    yield f"  The audit trail is unbroken through its {described['audit']['events']} events."
    yield f"  {timestamp}"
    yield ""
    yield f"It records “{described['document']['title']}”, sent by {described['document']['sender']}."
    names = {each["id"]: each["name"] for each in described["signatures"]}
    for each in described["signatures"]:
        voice = _VOICE.get(each["voice_check"], f"voice check {each['voice_check']}")
        words = _WORDS.get(each.get("second_hearing", ""), "")  # bundles from 0.1.0 have none
        review = "" if each["review"] == "none_needed" else f"; review: {each['review']}"
        yield f"  {each['name']}: {each['state']}, {_time(each['signed_at'])}; {words}{voice}{review}."
    for number, each in enumerate(described["addenda"], 1):
        finding = each["finding"].removeprefix("signature.").upper()
        name, at = names[each["signature"]], _time(each["at"])
        yield f"  Addendum {number}: the signature of {name} was {finding}, {at}."
    yield f"It knows of nothing after {_time(described['made_at'])}. certificate.pdf says what was checked."


def _time(written: str) -> str:
    return f"{written[:10]} {written[11:19]} UTC"


def _say(lines: Iterable[str]) -> None:
    """Names come from the bundle, and must not be able to steer the terminal or forge a line."""
    for line in lines:
        shown = "".join(each if each.isprintable() else ascii(each)[1:-1] for each in line[:1000])
        print(shown.encode(sys.stdout.encoding, "backslashreplace").decode(sys.stdout.encoding))
