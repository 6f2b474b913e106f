"""Markdown for the results."""
from statistics import geometric_mean


def table(heads, rows):
    """Columns whose head ends in a colon hold text; the others hold figures."""
    rules = ["---" if head.endswith(":") else "--:" for head in heads]
    lines = [[head.rstrip(":") for head in heads], rules, *rows]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)


def ms(seconds):
    return f"{seconds * 1e3:.{1 if seconds < 0.1 else 0}f}"


def mb(size):
    return f"{size / 1e6:.0f}"


def times(ratio):
    return f"{ratio:.{2 if ratio < 3 else 1}f}×"


def count(number):
    for size, suffix in (10**6, "M"), (10**3, "k"):
        if number >= size:
            return f"{number / size:.3g}{suffix}"
    return str(number)


def summary(ratios):
    """Of a dictionary from each case's name to raypost's lead in it."""
    worst = min(ratios, key=ratios.get)
    return (f"**{times(geometric_mean(ratios.values()))}** in the geometric mean of "
            f"{len(ratios)}, and {times(ratios[worst])} at worst ({worst})")
