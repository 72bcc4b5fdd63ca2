"""`python -m telephony.voice.child LOCALE VOICES CACHE` turns sentences in JSON into arrays of samples."""

import io
import json
import sys
from pathlib import Path

import numpy as np

import languages
from speech.synthesis.synthesiser import say

if __name__ == "__main__":
    voice, models, cache_dir = languages.of(sys.argv[1]).voice, Path(sys.argv[2]), Path(sys.argv[3])
    np.savez(file := io.BytesIO(), *(say(words, voice, models, cache_dir) for words in json.load(sys.stdin)))
    sys.stdout.buffer.write(file.getvalue())
