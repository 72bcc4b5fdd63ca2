import asyncio

import pytest

from compliance.statements import parse_statement
from languages.en.vocabulary import VOCABULARY as ENGLISH
from sayso.demo.cast import TENANCY
from speech.audio import seconds, silence
from telephony.dialogue.actions import AskKeys, Listen
from telephony.prompts import Prompt, render
from telephony.recognition.matchers import AnswerMatcher, StatementMatcher
from telephony.recognition.recognisers import Recognisers
from telephony.session.conversation import Conversation
from telephony.session.timed_line import TimedLine
from tests.telephony.recorded_line import RecordedLine, hear


@pytest.mark.parametrize(
    ("caller", "cut_short"),
    [
        ((silence(0.5), "9", silence(9), "1234"), False),
        ((silence(0.5), "9", silence(2), "1234"), True),
        ((silence(2), "1", silence(2), "234"), True),
        ((silence(1.2), "1", silence(0.6), "2", silence(0.6), "34"), True),
        (("1234",), True),
    ],
    ids=["overrun", "overrun and then over the prompt", "slowly over the prompt", "promptly", "at once"],
)
def test_a_code_can_be_keyed_again_over_the_prompt_and_an_overrun_is_no_part_of_it(caller, cut_short):
    line, question = RecordedLine(*caller), AskKeys((Prompt.CODE_SLIP, Prompt.ASK_CODE), 4, strays=2)
    keys = asyncio.run(Conversation(TimedLine(line), Recognisers(0, None)).ask_keys(question))

    assert (keys, line.cut_short) == ("1234", cut_short)


@pytest.mark.parametrize(
    ("then", "answer"),
    [((silence(0.2), "1", silence(2), "3"), "3"), ((silence(0.2), "3"), "3"), ((silence(2), "1"), "1")],
)
def test_a_key_pressed_twice_does_not_give_a_consent_that_was_never_heard(then, answer):
    conversation = Conversation(TimedLine(RecordedLine("1", *then)), Recognisers(0, None))
    menus = (Prompt.ASK_SPEAKER, Prompt.ASK_PLAIN_CONSENT)

    assert [asyncio.run(conversation.ask_keys(AskKeys((menu,)))) for menu in menus] == ["1", answer]


@pytest.mark.parametrize(("after", "cut_short"), [(0.5, False), (1.7, True)])
def test_a_key_cuts_short_the_request_to_read_unless_it_comes_at_once(after, cut_short):
    line = RecordedLine(silence(after), "1", silence(8), TENANCY.samples())
    request = (Prompt.ASK_STATEMENT, Prompt.OFFER_READING)
    heard = hear(line, Listen(request, StatementMatcher(parse_statement(TENANCY.text))))

    assert (heard.verdict.accepted, line.cut_short) == (True, cut_short)


@pytest.mark.parametrize(("after", "answer"), [(0.6, "2"), (3, "1")])
def test_a_key_that_follows_at_once_corrects_a_yes_or_no(after, answer):
    question = (Prompt.ANSWER_BY_KEY,)
    line = RecordedLine(silence(seconds(render(question)) + 0.5), "1", silence(after), "2")

    assert hear(line, Listen(question, AnswerMatcher("Well?", ENGLISH, accepts_no=True))) == answer
