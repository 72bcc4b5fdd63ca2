from contextlib import suppress

import psutil


def family(pid: int) -> list[psutil.Process]:
    """The process and all its descendants, or nothing if it has gone."""
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(pid)
        return [process, *process.children(recursive=True)]
    return []
