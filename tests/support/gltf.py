"""Writes glTF models, for tests, benchmarks and the page's example."""
import base64
import json
import struct

import numpy as np

COMPONENTS = {"int8": 5120, "uint8": 5121, "int16": 5122, "uint16": 5123, "uint32": 5125,
              "float32": 5126}
TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


def padded(data, filler=b"\0"):
    return data + filler * (-len(data) % 4)


class Gltf:
    """Each method that adds an object returns its index."""

    def __init__(self, **members):
        self.json = {"asset": {"version": "2.0"}, **members}
        self.binary = b""

    def add(self, table, **members):
        self.json.setdefault(table, []).append(members)
        return len(self.json[table]) - 1

    def view(self, data, **members):
        offset, self.binary = len(self.binary), self.binary + padded(data)
        return self.add("bufferViews", buffer=0, byteOffset=offset, byteLength=len(data), **members)

    def accessor(self, values, dtype="float32", **members):
        array = np.asarray(values, dtype).reshape(len(values), -1)
        return self.add("accessors", bufferView=self.view(array.tobytes()), count=len(array),
                        componentType=COMPONENTS[dtype], type=TYPES[array.shape[1]], **members)

    def texture(self, image, **sampler):
        """Takes a PNG or JPEG file, and returns a material's reference to it."""
        kind = "image/png" if image.startswith(b"\x89PNG") else "image/jpeg"
        source = self.add("images", bufferView=self.view(image), mimeType=kind)
        return {"index": self.add("textures", source=source,
                                  sampler=self.add("samplers", **sampler))}

    def material(self, pbr=None, **members):
        """A member whose name starts with KHR_ is an extension."""
        extensions = {name: members.pop(name) for name in list(members) if name.startswith("KHR_")}
        if extensions:
            members["extensions"] = extensions
            self.json["extensionsUsed"] = sorted({*self.json.get("extensionsUsed", []),
                                                  *extensions})
        return self.add("materials", pbrMetallicRoughness=pbr or {}, **members)

    def primitive(self, points, triangles=None, attributes=None, **members):
        """Returns the object, for `mesh`."""
        points = np.float32(points)
        accessors = {name: self.accessor(values) for name, values in (attributes or {}).items()}
        accessors["POSITION"] = self.accessor(points, min=points.min(0).tolist(),
                                              max=points.max(0).tolist())
        if triangles is not None:
            members["indices"] = self.accessor(np.ravel(triangles),
                                               "uint16" if len(points) < 65535 else "uint32")
        return {"attributes": accessors, **members}

    def mesh(self, *primitives, **members):
        return self.add("meshes", primitives=primitives, **members)

    def node(self, **members):
        return self.add("nodes", **members)

    def text(self, **buffer):
        """The JSON, with a scene of all nodes that have no parent."""
        nodes = self.json.get("nodes", [])
        children = {child for node in nodes for child in node.get("children", [])}
        roots = [index for index in range(len(nodes)) if index not in children]
        return json.dumps({"scene": 0, "scenes": [{"nodes": roots}], **self.json,
                           "buffers": [{"byteLength": len(self.binary), **buffer}]},
                          separators=(",", ":"))

    def embedded(self):
        data = base64.b64encode(self.binary).decode()
        return self.text(uri=f"data:application/octet-stream;base64,{data}")

    def glb(self):
        text = padded(self.text().encode(), b" ")
        chunks = (struct.pack("<I4s", len(text), b"JSON") + text
                  + struct.pack("<I4s", len(self.binary), b"BIN") + self.binary)
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks
