"""What a voice is: the published files that make it, and the way from words to its phonemes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from speech.hub import HubFile

KOKORO = HubFile(
    "onnx-community/Kokoro-82M-v1.0-ONNX",
    "1939ad2a8e416c0acfeecc08a694d14ef25f2231",
    "onnx/model.onnx",
    "8fbea51ea711f2af382e88c833d9e288c6dc82ce5e98421ea61c058ce21a34cb",
)
WITHOUT_VOICE = (
    "Without the {0} voice, Sayso says only its fixed prompts in {0}, and a call with a script fails."
)

Phonemiser = Callable[[Sequence[str]], str]  # of one sentence, whose punctuation marks stand among its words


@dataclass(frozen=True)
class Voice:
    name: str
    engine: str  # the class that runs its network, by dotted path, since that is slow to import
    files: tuple[HubFile, ...]  # in the order in which the engine takes them
    megabytes: int
    phonemes: Phonemiser

    def folder_in(self, models: Path) -> Path:
        return models / self.files[0].repository

    def is_in(self, models: Path) -> bool:
        return all((self.folder_in(models) / file.name).is_file() for file in self.files)


def piper_voice(
    name: str, path: str, *, network_sha256: str, symbols_sha256: str, phonemes: Phonemiser
) -> Voice:
    revision = "787e2bde51f316fdd6727dbe37b765f37c766413"
    network = HubFile("rhasspy/piper-voices", revision, f"{path}.onnx", network_sha256)
    symbols = replace(network, name=f"{path}.onnx.json", sha256=symbols_sha256)
    return Voice(name, "speech.synthesis.piper.Piper", (symbols, network), 64, phonemes)


def kokoro_voice(name: str, *, style_sha256: str, phonemes: Phonemiser) -> Voice:
    symbols_sha256 = "77a02c8e164413299b4b4c403b14f8e0e1c1b727db4d46a09d6327b861060a34"
    symbols = replace(KOKORO, name="tokenizer.json", sha256=symbols_sha256)
    style = replace(KOKORO, name=f"voices/{name}.bin", sha256=style_sha256)
    return Voice(name, "speech.synthesis.kokoro.Kokoro", (style, symbols, KOKORO), 326, phonemes)
