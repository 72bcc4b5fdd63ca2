from hypothesis import given
from hypothesis import strategies as st
from stdnum import damm

from signatures import access_codes
from signatures.models import Signature
from signatures.services import calls
from tests.records import code_of, make_signature, ring

codes = st.text("0123456789", min_size=11, max_size=11).map(
    lambda digits: digits + damm.calc_check_digit(digits)
)


@given(codes, st.integers(0, 11), st.integers(1, 9))
def test_any_one_wrong_digit_is_a_slip(code, place, by):
    slipped = code[:place] + str((int(code[place]) + by) % 10) + code[place + 1 :]

    assert access_codes.is_well_formed(code)
    assert not access_codes.is_well_formed(slipped)


@given(codes, st.integers(0, 10))
def test_any_swap_of_neighbours_is_a_slip(code, place):
    swapped = code[:place] + code[place + 1] + code[place] + code[place + 2 :]

    assert access_codes.is_well_formed(swapped) == (swapped == code)


def test_codes_use_all_of_their_eleven_free_digits(organisation):
    issued = [code_of(make_signature(organisation)) for _ in range(30)]

    assert all(len({code[place] for code in issued}) > 4 for place in range(11))


def test_the_database_does_not_hold_the_code(organisation):
    code = code_of(make_signature(organisation))

    assert code not in repr(list(Signature.objects.values()))


def test_a_guesser_is_noticed_but_locks_nobody_out(organisation):
    signature = make_signature(organisation)
    for _ in range(calls.WRONG_CODES_PER_WINDOW):
        call = ring("+12025550143")
        assert calls.connect(call.pk, "0" * 12) is None
        calls.end(call.pk, "no_code")

    assert calls.is_guessing(ring("+12025550143").pk)
    assert not calls.is_guessing(ring("+12025550144").pk)
    assert calls.connect(ring("+12025550143").pk, code_of(signature)) == signature
