"""Small models, and measures of the pictures that they make."""
import numpy as np

BOX_FACES = "f 1 3 4 2\nf 5 6 8 7\nf 1 2 6 5\nf 3 7 8 4\nf 1 5 7 3\nf 2 4 8 6\n"


def vertices(points, keyword="v"):
    return "".join(f"{keyword} {x!r} {y!r} {z!r}\n" for x, y, z in np.asarray(points).tolist())


def box(size=(1, 1, 1), shift=(0, 0, 0)):
    corners = [(x, y, z) for z in (0, 1) for y in (0, 1) for x in (0, 1)]
    return vertices(np.multiply(corners, size) + shift) + BOX_FACES


def globe(side):
    """A unit sphere of side x side quads, with normals."""
    up, around = np.meshgrid(np.linspace(0, np.pi, side + 1), np.arange(side) * 2 * np.pi / side,
                             indexing="ij")
    points = np.stack([np.sin(up) * np.cos(around), np.cos(up), np.sin(up) * np.sin(around)], -1)
    points = points.reshape(-1, 3).round(9)
    pairs = [(i + 1, i // side * side + (i + 1) % side + 1) for i in range(side * side)]
    faces = ["f " + " ".join(f"{i}//{i}" for i in (a, b, b + side, a + side)) for a, b in pairs]
    return vertices(points) + vertices(points, "vn") + "\n".join(faces) + "\n"


def margins(covered):
    """Left, right, top and bottom, as shares of the frame."""
    height, width = covered.shape
    rows, columns = np.nonzero(covered)
    return np.array([columns.min() / width, 1 - (columns.max() + 1) / width,
                     rows.min() / height, 1 - (rows.max() + 1) / height])


def share_off(picture, expected, levels=2):
    assert picture.shape == expected.shape
    return (abs(picture - expected).max(2) > levels).mean()
