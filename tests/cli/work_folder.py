"""A working directory to run commands in, and small files to put there."""
import io
import json
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

from support import pixels, read_folder, run

BALL = "image 32 24\nsphere 0 0 0 1 1 .5 0\n"
CORNERS = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\n"
MAPPING = "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"
SQUARE = CORNERS + MAPPING + "f 1/1 2/2 3/3 4/4\n"
RED, GREEN, BLUE = (200, 20, 20), (20, 200, 20), (20, 20, 200)


def picture(texels, format="PNG"):
    """An image file from rows of texels, or from one colour."""
    texels = np.array(texels, np.uint8)
    file = io.BytesIO()
    Image.fromarray(np.tile(texels, (4, 4, 1)) if texels.ndim == 1 else texels).save(file, format)
    return file.getvalue()


def textured(stem, texture):
    """The files of a square whose material names this texture."""
    return {f"{stem}.obj": f"mtllib {Path(stem).name}.mtl\nusemtl skin\n{SQUARE}",
            f"{stem}.mtl": f"newmtl skin\nmap_Kd {texture}\n"}


def centre(image):
    return image[len(image) // 2, image.shape[1] // 2]


def hue(image):
    """Which of RED, GREEN and BLUE shows in the middle, if any."""
    colour = centre(image)[:3]
    return (RED, GREEN, BLUE)[colour.argmax()] if np.ptp(colour) > 60 else None


class WorkFolder:
    def __init__(self, path):
        self.path = path
        path.mkdir(exist_ok=True)

    def __truediv__(self, name):
        return self.path / name

    def put(self, files):
        for name, content in files.items():
            (self / name).parent.mkdir(parents=True, exist_ok=True)
            (self / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return self

    def aside(self, files):
        """Another folder, which holds only these files."""
        return WorkFolder(Path(tempfile.mkdtemp(dir=self.path.parent))).put(files)

    def run(self, *arguments, status=0, **options):
        result = run(*arguments, cwd=self.path, **options)
        assert result.returncode == status, result.stderr
        return result

    def png(self, *arguments):
        return self.run("render", "-o", "-", *arguments, text=False).stdout

    def see(self, *arguments):
        return pixels(self.png("--size", 48, *arguments), "RGBA")

    def open(self, name):
        return pixels((self / name).read_bytes(), "RGBA")

    def refusal(self, *arguments, status=1):
        return self.run("render", *arguments, status=status).stderr

    def inspect(self, *arguments):
        return json.loads(self.run("inspect", *arguments).stdout)

    def names(self, folder=""):
        return list(read_folder(self / folder))
