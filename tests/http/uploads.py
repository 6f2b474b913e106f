"""Things to send."""
import io
import zipfile

from PIL import Image

RED = [255, 0, 0]
BALL = "image 16 16\nsphere 0 0 0 1 1 0 0\n"
TETRAHEDRON = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"

# Every ray bounces between two mirrors under several lights, so no machine finishes it in a test.
ENDLESS = {"endless.scn": "image 8192 8192\ndepth 8\ncamera 0 0 0  0 .2 -1  0 1 0  40\n"
           + "".join(f"light {i} 0 0 .01 .01 .01\n" for i in range(4))
           + "mtllib m.mtl\nusemtl mirror\nplane\ntranslate 0 0 -2\n"
           + "plane\ntranslate 0 0 2\nrotate 180 0 1 0\n",
           "m.mtl": "newmtl mirror\nKd .5 .5 .5\nKs 1 1 1\nNs 50\n"}
ENDLESS_OPTIONS = {"samples": 256}


def png(color, side=2):
    file = io.BytesIO()
    Image.new("RGB", (side, side), tuple(color)).save(file, "PNG")
    return file.getvalue()


def textured(texture_name="wall.png", side=2):
    """A flat wall that shows its red texture."""
    return {"wall.scn": "image 16 16\nmtllib wall.mtl\nusemtl wall\nplane\n",
            "wall.mtl": f"newmtl wall\nKa 1 1 1\nmap_Ka {texture_name}\n",
            texture_name: png(RED, side)}


def zipped(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def padded(size):
    """BALL, with comments up to this many bytes."""
    line = "# " + "x" * 97 + "\n"
    return (BALL + line * (size // len(line) + 1))[:size - 1] + "\n"


def centre(reply):
    picture = reply.pixels()
    return list(picture[picture.shape[0] // 2, picture.shape[1] // 2])


def assert_problem(reply, status, code, words=""):
    assert reply.status == status, reply
    assert reply.headers["Content-Type"] == "application/problem+json"
    problem = reply.json()
    assert (problem["status"], problem["code"]) == (status, code), problem
    assert problem["title"] and words in problem["detail"], problem
    assert ("Retry-After" in reply.headers) == (status == 503)
    return problem
