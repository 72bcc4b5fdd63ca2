import pytest
from hypothesis import given
from hypothesis import strategies as st

from telephony import prompts
from telephony.packs.captions import read_captions
from telephony.prompts import Prompt

FAREWELL = "Merci, et à bientôt."


def read(data):
    return read_captions(data, problems := []), problems


@pytest.mark.parametrize(
    "saved",
    [
        f"prompts/goodbye.wav\t{FAREWELL}\n".encode(),
        f"\r\nprompts/goodbye.wav\t{FAREWELL}\t\r\n".encode("utf-8-sig"),
        f'prompts/goodbye.wav\t"{FAREWELL}"\r\n\t\r\n'.encode("utf-16"),
        f'"prompts/goodbye.wav"\t"Goodbye."\t"{FAREWELL}"'.encode(),
        f"Goodbye.mp3    {FAREWELL}".encode(),
    ],
)
def test_a_script_reads_the_same_however_it_was_saved(saved):
    assert read(saved) == ({Prompt.GOODBYE: FAREWELL}, [])


def test_a_translators_own_quotation_marks_are_kept():
    assert read(b'goodbye\t"Adieu", dit-on.')[0] == {Prompt.GOODBYE: '"Adieu", dit-on.'}


def test_an_untranslated_script_gives_no_captions():
    assert read(prompts.script().encode()) == ({}, [])


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        (f"goodbye\t{FAREWELL}".encode("cp1252"), "UTF-8"),
        (b"goodbye\tAdieu\ngodbye\tAdieu", "Line 2"),
        (b"goodbye\tAdieu\ngoodbye\tSalut", "Line 2"),
        (b"goodbye\t" + b"a" * 1001, "longer than"),
        (bytes(300_000), "larger than"),
    ],
    ids=["encoding", "unknown", "twice", "long", "large"],
)
def test_a_fault_in_a_script_is_named(saved, cause):
    [problem] = read(saved)[1]

    assert cause in problem


@given(st.binary() | st.text('\t\r\n\0" aé').map(lambda text: f"goodbye\t{text}".encode()))
def test_any_file_gives_captions_of_one_line_or_a_fault(data):
    assert all(caption and caption.isprintable() for caption in read(data)[0].values())
