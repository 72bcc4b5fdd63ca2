"""The fixed audio of the languages that Sayso speaks itself."""

from functools import cache

import languages
from speech import audio
from telephony import prompts
from telephony.packs.pack import Pack
from telephony.prompts import Prompt, Recorded


def pack_of(tag: str) -> Pack:
    return _pack(languages.of(tag))


def following(pack: Pack) -> Pack | None:
    """The language that a caller is offered next. A number that belongs to an operator's pack offers none."""
    codes = list(languages.spoken())
    if pack.language not in codes or pack is not pack_of(pack.language):
        return None
    return pack_of(codes[(codes.index(pack.language) + 1) % len(codes)])


def _script_of(language: languages.Language) -> dict[Prompt, str]:
    """What each prompt says. English has no script, since `Prompt` is its wording."""
    if not (file := language.folder / "script.tsv").exists():
        return {}
    rows = (line.split("\t") for line in file.read_text(encoding="utf-8").splitlines())
    texts = {path: text for path, _english, text in rows}
    return {prompt: texts[path] for prompt in Prompt if (path := prompts.file_of(prompt)) in texts}


@cache
def _pack(language: languages.Language) -> Pack:
    folder, vocabulary = language.recordings, {}
    takes = sorted(folder.glob("vocabulary/*/*.wav"), key=lambda p: (p.parent.name != language.voice.name, p))
    for word in sorted({path.stem for path in takes}):
        vocabulary[word] = [audio.load(path) for path in takes if path.stem == word]
    words = {path.stem: path for path in folder.glob("words/*.wav")}
    own_voice: dict[Prompt | str, Recorded] = {}
    if script := _script_of(language):
        for prompt, text in script.items():
            own_voice[prompt] = Recorded(text, audio.load(folder / prompts.file_of(prompt)))
        own_voice |= {word: Recorded(word, audio.load(path)) for word, path in words.items()}
    return Pack(language.code, vocabulary, sayable=frozenset(words), own_voice=own_voice)
