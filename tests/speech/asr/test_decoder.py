"""PocketSphinx's decoders are used again, and must keep nothing of an earlier caller."""

from compliance.engine.decoding.grammar import competitor_grammar
from compliance.engine.decoding.script import Script
from compliance.statements import parse_statement
from sayso.demo import cast
from speech.asr import decoder
from speech.asr.acoustic_model import score_recording, shipped_model


def decoded(reading, beam=decoder.BEAM):
    model = shipped_model()
    search = decoder.Decoder(model, competitor_grammar(Script.of(parse_statement(reading.text))), beam)
    search.feed(score_recording(model, reading.samples()).vectors)
    return search.segments()


def test_a_used_decoder_finds_the_path_that_a_new_one_does():
    decoder._spare.clear()
    afresh = decoded(cast.TENANCY)
    decoder._spare.clear()
    decoded(cast.BENEFIT, beam=30)
    [used] = decoder._spare[shipped_model()]

    assert decoded(cast.TENANCY) == afresh
    assert list(decoder._spare[shipped_model()]) == [used]
