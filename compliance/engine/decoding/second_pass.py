"""The second decoding pass: the statement grammar's hypothesis, to set against the live decoder's."""

from statistics import fmean

from compliance.engine.decoding.following import Follower
from compliance.engine.decoding.grammar import (
    STATEMENT_BEAM,
    Insertion,
    InsertionKind,
    Token,
    statement_grammar,
)
from compliance.engine.decoding.heard import Heard, Path, aligned, evidence
from compliance.engine.decoding.script import Script, Slot
from compliance.engine.scoring.features import HypothesisPair
from speech.asr.acoustic_model import AcousticModel
from speech.asr.decoder import Segment
from speech.audio import Floats

_STRAY = 2.5  # by which a run of words must fit worse than the best run to be other talk
_NAME_FOLLOWS = 1.0  # seconds after the word before it, at most


def second_pass(
    script: Script, model: AcousticModel, vectors: Floats, segments: list[Segment[Token]]
) -> HypothesisPair:
    """Unless the competitor path is a plain reading, decode again with the statement alone."""
    competitor_path = aligned(model, vectors, segments)
    if _is_plain(script, competitor_path):
        return HypothesisPair(
            competitor_path, competitor_path, _names(script, competitor_path, competitor_path)
        )
    follower = Follower(model, script, statement_grammar(script), STATEMENT_BEAM)
    follower.feed(vectors)
    path = _without_stray_runs(_off_the_asides(aligned(model, vectors, follower.segments), competitor_path))
    return HypothesisPair(competitor_path, path, _names(script, path, competitor_path))


def _is_plain(script: Script, path: Path) -> bool:
    """Whether it is the statement's words in their order, with at most a small one skipped at a time."""
    node = 0
    for item in path:
        skipping = [
            slot.target for slot in script.leaving[node] if not script.vocabulary.is_content(slot.text)
        ]
        if not isinstance(item.token, Slot) or item.token.source not in (node, *skipping):
            return False
        node = item.token.target
    return True


def _off_the_asides(path: Path, competitor_path: Path) -> Path:
    """The statement grammar lays a word over a "sorry", though it is said just before or after."""
    for index, aside in enumerate(competitor_path):
        if isinstance(aside.token, Insertion) and aside.token.kind is InsertionKind.ASIDE:
            for word in competitor_path[max(index - 1, 0) : index + 2]:
                laid = [item for item in path if item.token == word.token and item.overlap(aside) > 0]
                if word.part is not None and laid and laid[0].overlap(word) <= 0 < word.fit - laid[0].fit:
                    kept = [item for item in path if item.token or item.overlap(word) <= 0]
                    moved = [Heard(None, item.start, item.end) if item in laid else item for item in kept]
                    path = sorted([*moved, word], key=lambda item: item.start)
    return path


def _without_stray_runs(path: Path) -> Path:
    """The statement grammar finds the statement in any talk before or after it, with a far worse fit."""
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


def _names(script: Script, path: Path, competitor_path: Path) -> Path:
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
    later = [item for item in competitor_path if item.start + item.end > 2 * since]
    later = later or [Heard(None, since, since + _NAME_FOLLOWS)]  # a quick one can pass for a pause
    return names + later[: sum(part.guessed for part in parts[reached + 1 :])]
