from languages.answers import Answers, phrases

ANSWERS = Answers(
    yes=phrases("""
        yes, yeah, yep, sí, i do, i agree, i understand, i do understand, i accept, i confirm, i consent,
        i am, i have, i will, it is, that's right, that is right, that's correct, that is correct, correct,
        of course, absolutely
    """),
    no=phrases("""
        no, nope, nah, i don't, i do not, i disagree, i refuse, i decline, i don't agree, i do not agree,
        i don't understand, i do not understand, i'm not, i am not, i won't, i will not, i haven't,
        i have not, it isn't, it is not, that's wrong, that's not right, of course not, absolutely not
    """),
    harmless=phrases("um, uh, oh, okay, sure, please, thank you, thanks, sir, ma'am"),
    hedges=phrases("""
        but, except, unless, if, maybe, just, wait, what, why, do i, not, stop, i guess, i think,
        i don't know, sorry
    """),
    requests_to_hear=phrases("""
        read it to me, read it for me, read it out, read that to me, read me the statement, can you read it,
        could you read it, let me hear, can i hear, i want to hear, like to hear,
        hear the statement, repeat after you, i can't read, i cannot read, i can't see it, i don't have it,
        i don't have the statement, i don't have the paper, i don't have the letter, what statement
    """),
    lead_ins=frozenset(
        phrases("""
            my, full, legal, name, name's, is, it, it's, this, i, am, i'm, the, today, today's, date, yes,
            okay, sure, um, uh, monday, tuesday, wednesday, thursday, friday, saturday, sunday
        """)
    ),
    # The telephone's band leaves little of an s, and many Spanish speakers say "jes".
    clipped={"yes": ("Y EH", "Y EY", "Y AH", "Y AE S", "Y AH S", "Y IH S", "JH EH S")},
)
