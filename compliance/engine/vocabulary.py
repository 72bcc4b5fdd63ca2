"""The kinds of word that the check treats differently."""


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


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
    accept accepts acknowledge acknowledges affirm affirms agree agreed agrees approve approves attest
    authorise authorises authorize authorizes certify certifies confirm confirms consent consents
    declare declares promise swear undertake waive yes
""")


def is_content(word: str) -> bool:
    return word not in SMALL_WORDS
