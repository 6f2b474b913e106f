"""Markdown and pictures for the results."""
from statistics import geometric_mean

from PIL import Image, ImageDraw


def table(heads, rows):
    """Columns whose head ends in a colon hold text; the others hold figures."""
    rules = ["---" if head.endswith(":") else "--:" for head in heads]
    lines = [[head.rstrip(":") for head in heads], rules, *rows]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)


def ms(seconds):
    return f"{seconds * 1e3:.{1 if seconds < 0.1 else 0}f}"


def mb(size):
    return f"{size / 1e6:.{1 if size < 1e7 else 0}f}"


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


def contact_sheet(pictures, folder, columns=10, side=192):
    """Lays {name: path} pictures out in the folder's sheet.png."""
    sheet = Image.new("RGB", (columns * side, (len(pictures) // columns + 1) * side), "white")
    for i, (name, path) in enumerate(pictures.items()):
        corner = (i % columns * side, i // columns * side)
        picture = Image.open(path).convert("RGBA").resize((side, side), reducing_gap=2)
        sheet.paste(picture, corner, picture)
        ImageDraw.Draw(sheet).text(corner, name.encode("ascii", "replace").decode(), "black")
    sheet.save(folder / "sheet.png")
