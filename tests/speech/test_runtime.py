import os
import threading

import numpy as np

from speech import audio
from speech.asr.acoustic_model import score_recording, shipped_model
from speech.neural import runtime


def test_networks_can_give_way_to_other_processes_while_the_rest_of_theirs_does_not(monkeypatch):
    own, usual = os.nice(0), score_recording(shipped_model(), audio.silence(1))
    monkeypatch.setattr(runtime._Network, "thread", None)  # so that it is put back

    runtime.run_networks_nicely(1)

    assert np.array_equal(score_recording(shipped_model(), audio.silence(1)).vectors, usual.vectors)
    [thread] = [each for each in threading.enumerate() if each.name.startswith("networks")]
    assert os.getpriority(os.PRIO_PROCESS, thread.native_id) == own + 1
    assert os.nice(0) == own
