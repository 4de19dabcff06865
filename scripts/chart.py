"""The figures of a comparison, and their chart."""

from dataclasses import dataclass

import matplotlib.pyplot as plt


@dataclass
class Figure:
    title: str
    ours: float
    theirs: float
    less_is_better: bool = False
    margin: float = 0


def draw(figures: list[Figure], peer: str, path: str) -> None:
    """A pair of bars for each figure, on a scale of its own."""
    chart, rows = plt.subplots(len(figures), squeeze=False, figsize=(7, 0.85 * len(figures)), layout="constrained")
    for (axes,), figure in zip(rows, figures, strict=True):
        values = [figure.theirs, figure.ours]
        errors = [0, figure.margin] if figure.margin else None
        bars = axes.barh([peer, "Ferz"], values, xerr=errors, color=["#9aa7b0", "#f2a33c"])
        labels = [f"{value:,.0f}" if abs(value) >= 100 or figure.margin else f"{value:.3g}" for value in values]
        axes.bar_label(bars, [labels[0], labels[1] + f" ± {figure.margin:.0f}" * bool(figure.margin)], padding=4)
        axes.set_title(figure.title + " (less is better)" * figure.less_is_better, loc="left", fontsize=10)
        reach = 1.3 * max(abs(figure.ours) + figure.margin, figure.theirs, 1e-9)
        axes.set(xticks=[], xlim=(-1.3 * reach if figure.ours < figure.margin else 0, reach))
        axes.spines[:].set_visible(False)
        axes.tick_params(length=0)
    chart.savefig(path, dpi=100)
