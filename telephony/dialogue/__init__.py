"""The dialogue: a pure state machine, written as generators. Start reading at `call.whole_call`.

Each step yields actions and is sent their answers, and touches no line, clock or database itself. A hang-up
simply stops it, and nothing is signed before its last action. The same answers must always bring the same
actions, because `telephony.session.rehearsal` runs it again to find the next prompt early.

A new step of a signing call is a generator like `fresh.hear_fresh`, called from `signing.hear_signature`. If
it wants a new kind of spoken answer, give `Listen` a new matcher: see `telephony.recognition.matchers`.
"""
