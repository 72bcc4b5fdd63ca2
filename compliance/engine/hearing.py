"""From the live decoder's path to what can be believed of it."""

import math
from statistics import fmean

from compliance.engine.cues import Dispute
from compliance.engine.grammar import TRUSTING_BEAM, Intruder, Kind, Token, trusting
from compliance.engine.heard import Heard, Path, aligned, evidence, touching
from compliance.engine.odds import odds
from compliance.engine.script import Script, Slot
from compliance.engine.vocabulary import is_content
from speech.acoustic_model import AcousticModel
from speech.audio import Floats
from speech.decoder import Decoder, Segment

_FAIR_FIT = -4.8  # to believe a rival or an aside
_CLEAR_FIT = -2.5  # to heed an objection where a name should be, since a name may sound like anything
_STRAY = 2.5  # by which a run of words must fit worse than the best run to be other talk
# Log odds. An objection above zero is a doubt, for a person to hear.
_CERTAIN = 2.0  # above this it is believed
_APART, _IN_TERM = 2.5, 2.0  # added between pauses and inside a term, where a true one is likeliest
_SLIGHT = 1.0  # added to a doubt about "can" and "can't", which differ in so little sound


def dispute(script: Script, model: AcousticModel, vectors: Floats, segments: list[Segment[Token]]) -> Dispute:
    """Unless the wary path is a plain reading, decode again with the statement alone."""
    wary = aligned(model, vectors, segments)
    if _is_plain(script, wary):
        return Dispute(wary, wary)
    decoder = Decoder(model, trusting(script), TRUSTING_BEAM)
    decoder.feed(vectors)
    path = _without_stray_runs(aligned(model, vectors, decoder.segments()))
    return Dispute(wary, path, _names(script, path, wary))


def _is_plain(script: Script, path: Path) -> bool:
    """Whether it is the statement's words in their order, with at most a small one skipped at a time."""
    node = 0
    for item in path:
        skipping = [slot.target for slot in script.leaving[node] if not is_content(slot.text)]
        if not isinstance(item.token, Slot) or item.token.source not in (node, *skipping):
            return False
        node = item.token.target
    return True


def _without_stray_runs(path: Path) -> Path:
    """The trusting grammar finds the statement in any talk before or after it, with a far worse fit."""
    runs: list[Path] = [[]]
    reached = 0
    for item in path:
        if item.part is not None:
            if item.part < reached:
                runs.append([])
            runs[-1].append(item)
            reached = item.part
    if len(runs) == 1:
        return path
    worst = _fit(max(runs, key=evidence)) - _STRAY
    stray = {item for run in runs if _fit(run) < worst for item in run}
    return [Heard(None, item.start, item.end) if item in stray else item for item in path]


def _fit(run: Path) -> float:
    return fmean(word.fit for word in run)


def _names(script: Script, path: Path, wary: Path) -> Path:
    """The stretches of the turn in which the statement has a word with a guessed pronunciation."""
    parts = script.statement.parts
    names = []
    reached, since = -1, 0.0
    for item in path:
        if item.part is not None and not parts[item.part].guessed:
            if any(part.guessed for part in parts[reached + 1 : item.part]):
                names.append(Heard(None, since, item.start))
            reached, since = item.part, item.end
    # Names that end the statement are one item each, so that a "no" after them is still heard.
    later = [item for item in wary if item.start + item.end > 2 * since]
    return names + later[: sum(part.guessed for part in parts[reached + 1 :])]


def settle(script: Script, paths: Dispute) -> Path:
    """The trusting path, with each intruder that is believed in place of what lay beneath it."""
    believed = [item for index, item in enumerate(paths.wary) if _believed(script, paths, index)]
    displaced = {
        other for item in believed for other in paths.beneath(item) if item.overlap(other) > other.seconds / 2
    }
    kept = [item for item in paths.trusting if item not in displaced]
    return sorted(kept + believed, key=lambda item: item.start + item.end)


def has_doubtful_objection(paths: Dispute) -> bool:
    return any(
        _weight(paths, index) + _SLIGHT * (item.token.kind is Kind.FLIPPED) > 0
        for index, item in enumerate(paths.wary)
        if isinstance(item.token, Intruder) and item.objects
    )


def _believed(script: Script, paths: Dispute, index: int) -> bool:
    item = paths.wary[index]
    if not isinstance(item.token, Intruder):
        return False
    if item.objects:
        return _weight(paths, index) > _CERTAIN
    if item.token.kind is Kind.ASIDE:
        in_other_talk = any(other.part is None for other in touching(paths.wary, index))
        displaces = any(other.part is not None for other in paths.beneath(item))
        return item.fit >= _FAIR_FIT and not in_other_talk and not displaces
    # A rival that has ousted a word of its term is always believed, and one that has ousted another never.
    ousted = {script.statement.parts[part].term for part in paths.alibis(item)}
    return item.token.term in ousted if ousted else item.fit >= _FAIR_FIT


def _weight(paths: Dispute, index: int) -> float:
    cues, objection = paths.objection_cues(index), paths.wary[index].token
    assert isinstance(objection, Intruder)
    if paths.wary[index].fit < _CLEAR_FIT and paths.lies_in_a_name(paths.wary[index]):
        return -math.inf
    apart = cues["alone"] and objection.kind is not Kind.FLIPPED
    return odds("objection", cues) + _APART * apart + _IN_TERM * (objection.term is not None)
