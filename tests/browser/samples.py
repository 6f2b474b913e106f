"""Small inputs whose pictures are easy to foresee."""
import io
import zipfile

RED, GREEN, BLUE, WHITE = [255, 0, 0], [0, 255, 0], [0, 0, 255], [255, 255, 255]

GREEN_IMAGE = b"P6 1 1 255\n\x00\xff\x00"
TEXTURED = {"ball.scn": "image 32 32\nmtllib ball.mtl\nusemtl skin\nsphere\n",
            "ball.mtl": "newmtl skin\nKa 1\nmap_Ka skin.ppm\n",
            "skin.ppm": GREEN_IMAGE}

# No two of its sides look alike.
WEDGE = "v 0 0 0\nv 3 0 0\nv 0 2 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"

# Hours of work: 256 lights, seen again and again from between two mirrors.
ENDLESS = ("image 4000 4000\ndepth 32\nlookat 0 0 1  0 0 0\nplane\nplane\ntranslate 0 0 2\n"
           + "light 0 1 1  .01 .01 .01\n" * 256)


def painted(name, colour, library="material.mtl"):
    """The files of a wedge that glows in this colour."""
    glow = " ".join(f"{channel / 255:g}" for channel in colour)
    return {name: f"mtllib {library}\nusemtl paint\n{WEDGE}",
            library: f"newmtl paint\nKd 0 0 0\nKe {glow}\n"}


def hue(picture):
    """RED, GREEN or BLUE if that outweighs the other channels, or else None."""
    means = picture.mean(axis=(0, 1))
    return [RED, GREEN, BLUE][means.argmax()] if means.max() > 2 * sorted(means)[1] else None


def disc(colour):
    return "image 32 32\nsphere 0 0 0 1  {:g} {:g} {:g}\n".format(*(c / 255 for c in colour))


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()
