import hashlib
from dataclasses import replace

import pytest

from speech.hub import HubFile, ModelError, download

SMALL_FILE = HubFile(
    "Xenova/all-MiniLM-L6-v2",
    "751bff37182d3f1213fa05d7196b954e230abad9",
    "onnx/model_quantized.onnx",
    "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
)


@pytest.mark.usefixtures("word_model")  # which shows that the hub can be reached
def test_a_download_from_the_hub_is_kept_only_with_the_right_checksum(tmp_path):
    with pytest.raises(ModelError, match="checksum"):
        download(replace(SMALL_FILE, sha256="0" * 64), tmp_path)
    assert not list(tmp_path.iterdir())

    path = download(SMALL_FILE, tmp_path)
    assert hashlib.sha256(path.read_bytes()).hexdigest() == SMALL_FILE.sha256
    assert download(replace(SMALL_FILE, revision="not asked for again"), tmp_path) == path
    with pytest.raises(ModelError, match="Cannot download"):
        download(replace(SMALL_FILE, name="absent.onnx"), tmp_path)
