from languages.answers import phrases
from languages.interviews import Interviews

INTERVIEWS = Interviews(
    fillers=phrases("""
        yes or no, no problem, no worries, you know, like, just, actually, basically, ahead, answer, say,
        correct, great, good, perfect, sir, ma'am, madam, mister, mr, mrs, ms, miss, uh huh, mhm, hm
    """),
    retractions=phrases("""
        don't agree, do not agree, didn't agree, not agreeing, disagree, don't accept, do not accept,
        don't consent, do not consent, don't confirm, do not confirm, don't understand, do not understand,
        didn't understand, don't want, do not want, won't sign, will not sign, not signing, not going to sign,
        can't sign, changed my mind, change my mind, change my answer, take that back, take it back,
        scratch that, cancel, withdraw, refuse, i meant no, i mean no, actually no, wait no, that's wrong,
        that was wrong, not right, not correct, not true, made a mistake
    """),
)
