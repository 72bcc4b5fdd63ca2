"""English, as the word check and the second hearing know it."""

import re

from anyascii import anyascii

from languages.en.accents import accented
from languages.en.answers import ANSWERS
from languages.en.interviews import INTERVIEWS
from languages.vocabulary import Competitors, Meanings, Vocabulary, word_set
from speech.asr.pronunciation import is_known, pronunciations
from speech.neural.dictation import Dictation

SMALL_WORDS = word_set("""
    a an the and or but if as so than that this these those then there there's
    at by for from in into of on onto to up upon with
    i me my we us our you your he him his she her it its they them their who whom which what
    am is are was were be been being do does did has have had will would shall should can could may might
    i'm i've i'll i'd we're we've we'll we'd you're you've you'll he's she's it's they're they've that's
""")

NEGATIONS = word_set("""
    no not never none neither nor nothing nobody cannot
    don't doesn't didn't won't wouldn't can't couldn't shan't shouldn't mustn't needn't
    isn't aren't wasn't weren't ain't haven't hasn't hadn't
""")

ASSENT = word_set("""
    accept accepts accepted accepting acknowledge acknowledges acknowledged acknowledging
    affirm affirms affirmed affirming agree agrees agreed agreeing approve approves approved approving
    attest attests attested attesting authorise authorises authorised authorising
    authorize authorizes authorized authorizing certify certifies certified certifying
    confirm confirms confirmed confirming consent consents consented consenting
    declare declares declared declaring elect elects elected electing promise promises promised promising
    swear swears swearing undertake undertakes undertaking yes
""")

DISSENT = word_set("""
    cancel cancels canceled cancelled canceling cancelling decline declines declined declining
    deny denies denied denying disagree disagrees disagreed disagreeing
    disapprove disapproves disapproved disapproving disclaim disclaims disclaimed disclaiming
    discontinue discontinues discontinued discontinuing dispute disputes disputed disputing
    forfeit forfeits forfeited forfeiting forgo forgoes forgoing forego
    object objects objected objecting oppose opposes opposed opposing refuse refuses refused refusing
    reject rejects rejected rejecting relinquish relinquishes relinquished relinquishing
    renounce renounces renounced renouncing rescind rescinds rescinded rescinding
    retract retracts retracted retracting revoke revokes revoked revoking
    surrender surrenders surrendered surrendering terminate terminates terminated terminating
    waive waives waived waiving withdraw withdraws withdrew withdrawn withdrawing
    withhold withholds withheld
""")

OPTING = word_set("opt opts opted opting")  # the next word takes the side

NUMBERS = word_set("""
    zero oh one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety
    hundred thousand million billion
""")

ORDINALS = word_set("""
    first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth
    fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth thirtieth
    fortieth fiftieth sixtieth seventieth eightieth ninetieth hundredth
""")

NEGATED = {
    **{verb: f"{verb}n't" for verb in word_set("is are was were has have had does did could would should")},
    "do": "don't",
    "can": "can't",
    "will": "won't",
    "must": "mustn't",
    "ever": "never",
    "with": "without",
}
AFFIRMED = {negative: positive for positive, negative in NEGATED.items()} | {"cannot": "can"}

_FAMILIES = (
    NUMBERS,
    ORDINALS,
    word_set("january february march april may june july august september october november december"),
    word_set("monday tuesday wednesday thursday friday saturday sunday"),
    word_set("dollars cents pounds pence euros percent"),
    word_set("minutes hours days weeks months years"),
    word_set("minute hour day week month year"),
    word_set("business working calendar"),
    word_set("hourly daily weekly monthly quarterly yearly"),
    frozenset(f"{letter}." for letter in "abcdefghijklmnopqrstuvwxyz"),
)

_REFUSALS = (
    "no",
    "nope",
    "nah",
    "stop",
    "cancel",
    "refuse",
    "decline",
    "disagree",
    *(f"{negation} {verb}" for negation in ("don't", "not") for verb in ("agree", "accept", "consent")),
    "don't want",
)
_FOR = ("accept", "agree", "approve", "authorize", "choose", "confirm", "consent", "keep", "renew", "want")
_AGAINST = ("cancel", "decline", "deny", "disagree", "dispute", "refuse", "reject", "revoke", "withdraw")

# Said for one another, or slipped in, without a change of meaning.
_INTERCHANGEABLE = (
    word_set("a an the this that these those which who whom as it its it's that's"),
    word_set("at in into of on onto upon for with by up"),
    word_set("am is are was were be been being do does did has have had"),
    word_set("will would shall i'll i'd we'll we'd"),
    word_set("i i'm i've i'll i'd"),
    word_set("their there they're there's they"),
)
_ASIDES = word_set("""
    um uh er erm ah oh hmm mm sorry pardon excuse mean again okay ok alright all right well yes yeah sure
    hello hi here goes go let's let see ready now thank thanks please bye goodbye done finished
""")


def _split(text: str) -> list[str]:
    return re.findall(r"[a-z]\.(?:'s)?(?![a-z])|'?[a-z][a-z']*", anyascii(text).lower())


VOCABULARY = Vocabulary(
    code="en",
    dictation=Dictation(
        "en",
        tokens=" ?[A-Za-z']+",
        word="[A-Za-z']+",
        style=" Well, I paid twenty five dollars on May third, and it's code B seven.",
        capitalised="[b-z]|[a-z]'.*",
        frames_per_token=6,
    ),
    split=_split,
    pronunciations=pronunciations,
    accented=accented,
    is_known=is_known,
    has_own_phones=True,
    small_words=SMALL_WORDS,
    negations=NEGATIONS,
    assent=ASSENT,
    dissent=DISSENT,
    numbers=NUMBERS,
    ordinals=ORDINALS,
    digits=("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"),
    other_digits={"zero": ("oh",)},
    competitors=Competitors(
        refusals=_REFUSALS,
        negations=("not", "never", "don't", "can't", "won't", "cannot", "do not", "did not"),
        hesitations=("um", "uh", "sorry"),
        courtesies=("okay", "yes", "yeah", "thank you", "thanks"),
        families=_FAMILIES,
        assenting=_FOR,
        dissenting=_AGAINST,
        added_numbers=tuple(sorted(NUMBERS - {"oh"})),
        added_to_ordinals=("twenty", "thirty"),
        negated=NEGATED,
        affirmed=AFFIRMED,
        particles={
            (verb, particle): (opposite,)
            for verb in OPTING
            for particle, opposite in (("in", "out"), ("into", "out of"), ("out", "in"))
        },
        negative_particle="non",
        halves_of_day=(("a.", "m."), ("p.", "m.")),
    ),
    answers=ANSWERS,
    interviews=INTERVIEWS,
    meanings=Meanings(
        negatives=NEGATIONS | word_set("non without nope nah unless except"),
        negative_prefixes=("un", "in", "im", "il", "ir", "non", "dis"),
        asides=_ASIDES,
        interchangeable=_INTERCHANGEABLE,
    ),
)
