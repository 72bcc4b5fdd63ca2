"""Detection error trade-off curves, on the usual normal-deviate axes."""

from collections.abc import Mapping
from pathlib import Path

from numpy.typing import ArrayLike
from scipy.special import ndtr, ndtri

from verification.engine.error_rates import crossing, det_curve

Curves = Mapping[str, tuple[ArrayLike, ArrayLike]]  # label: (target scores, impostor scores)

_TICKS = (0.1, 0.5, 1, 2, 5, 10, 20, 40, 60)  # per cent


def save_det_plot(panels: Mapping[str, Curves], path: Path) -> None:
    """A panel for each title, three to a row. The file's extension chooses its format."""
    from matplotlib.figure import Figure  # takes half a second, and most runs draw nothing

    columns = min(len(panels), 3)
    rows = -(-len(panels) // columns)
    figure = Figure(figsize=(4.6 * columns, 4.6 * rows), layout="constrained")
    deviates = (lambda percent: ndtri(percent.clip(1e-4, 100 - 1e-4) / 100), lambda z: 100 * ndtr(z))
    for place, (title, curves) in enumerate(panels.items(), start=1):
        axes = figure.add_subplot(rows, columns, place)
        for label, scores in curves.items():
            accepts, rejects = det_curve(*scores)
            axes.plot(100 * accepts, 100 * rejects, label=f"{label}: EER {crossing(accepts, rejects):.2%}")
        axes.axline((0, 0), (100, 100), color="0.7", linewidth=0.6)
        axes.set_xscale("function", functions=deviates)
        axes.set_yscale("function", functions=deviates)
        limits = (_TICKS[0] / 2, _TICKS[-1])
        axes.set(title=title, xlabel="Impostors accepted, %", ylabel="True signers rejected, %")
        axes.set(xlim=limits, ylim=limits)
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_ticks(_TICKS, [f"{tick:g}" for tick in _TICKS])
        axes.grid(linewidth=0.4)
        axes.legend(loc="upper right", fontsize="small")
    figure.savefig(path)
