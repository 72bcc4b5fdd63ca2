"""The dialogue: a pure state machine, written as generators.

Each step yields actions and is sent their answers, and touches no line, clock or database itself. A hang-up
simply stops it, and nothing is signed before its last action. Start reading at `call.whole_call`.
"""
