"""The English words that the checks treat differently."""

from languages.vocabulary import Vocabulary, word_set
from speech.asr.pronunciation import is_known

# Readers swallow and skip these, so they are not counted.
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

VOCABULARY = Vocabulary(
    is_known=is_known,
    small_words=SMALL_WORDS,
    negations=NEGATIONS,
    assent=ASSENT,
    dissent=DISSENT,
    numbers=NUMBERS,
    ordinals=ORDINALS,
    digits=("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"),
)


def is_content(word: str) -> bool:
    return word not in SMALL_WORDS
