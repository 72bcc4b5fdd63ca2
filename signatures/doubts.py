"""The rule that the record shares with the evaluation of readings, which runs without Django."""


def doubt_remains(*, may_have_objected: bool, is_plain: bool) -> bool:
    """The call's doubt is cleared only if the second hearing heard what was asked and nothing else."""
    return may_have_objected and not is_plain
