"""Small models in each format, written from their specifications."""
import io
import struct
import zipfile

import numpy as np

# A wedge with y up that shows from every side which way it stands.
POINTS = np.array([[-1, 0, 1], [1, 0, 1], [1, 0, -1], [-1, 0, -1], [-1, 3, -1]], float)
FACES = [[0, 3, 2, 1], [0, 1, 4], [1, 2, 4], [2, 3, 4], [3, 0, 4]]
TRIANGLES = [[0, 3, 2], [0, 2, 1], *FACES[1:]]
Z_UP = POINTS[:, [0, 2, 1]] * [1, -1, 1]
X_UP = POINTS[:, [1, 0, 2]] * [1, -1, 1]


def words(values, between=" "):
    return between.join(f"{value:g}" for value in np.ravel(values))


def zipped(files, method=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def obj(points=POINTS, faces=FACES):
    return ("".join(f"v {words(point)}\n" for point in points)
            + "".join(f"f {words(np.add(face, 1))}\n" for face in faces))


def off():
    return (f"OFF\n{len(POINTS)} {len(FACES)} 0\n" + "".join(f"{words(p)}\n" for p in POINTS)
            + "".join(f"{len(face)} {words(face)}\n" for face in FACES))


def stl(attributes=0, title=b""):
    facets = [struct.pack("<12fH", 0, 0, 0, *Z_UP[triangle].ravel(), attribute) for
              triangle, attribute in zip(TRIANGLES, np.resize(attributes, len(TRIANGLES)))]
    return title.ljust(80) + struct.pack("<I", len(facets)) + b"".join(facets)


def ply(points=POINTS, comment=""):
    header = (f"ply\nformat binary_big_endian 1.0\ncomment {comment}\n"
              f"element vertex {len(points)}\n" + "".join(f"property double {a}\n" for a in "xyz")
              + f"element face {len(FACES)}\nproperty list uchar ushort vertex_indices\n")
    return (f"{header}end_header\n".encode() + points.astype(">f8").tobytes()
            + b"".join(struct.pack(f">B{len(face)}H", len(face), *face) for face in FACES))


def threemf():
    schemas = "http://schemas.microsoft.com/3dmanufacturing"
    vertices = "".join('<vertex x="%g" y="%g" z="%g"/>\n' % tuple(point) for point in Z_UP)
    triangles = "".join('<triangle v1="%d" v2="%d" v3="%d"/>\n' % tuple(t) for t in TRIANGLES)
    return zipped({
        "_rels/.rels": f'<Relationships><Relationship Target="/3D/a.model" '
                       f'Type="{schemas}/2013/01/3dmodel"/></Relationships>',
        "3D/a.model": f'<model xmlns="{schemas}/core/2015/02"><metadata name="Application">Tests'
                      f'</metadata><resources><object id="1"><mesh><vertices>{vertices}</vertices>'
                      f"<triangles>{triangles}</triangles></mesh></object></resources>"
                      '<build><item objectid="1"/></build></model>'})


def dae(points=POINTS, up="Y_UP", diffuse=None, image="", nodes=None, libraries="", tool="Tests"):
    def source(name, values, axes):
        return (f'<source id="{name}"><float_array id="{name}s" count="{values.size}">'
                f'{words(values)}</float_array><technique_common><accessor source="#{name}s" '
                f'count="{len(values)}" stride="{len(axes)}">'
                + "".join(f'<param name="{axis}" type="float"/>' for axis in axes)
                + "</accessor></technique_common></source>")

    paint = '<texture texture="image" texcoord="uv"/>' if image else f"<color>{diffuse} 1</color>"
    binding = ('<bind_material><technique_common><instance_material symbol="m" target="#paint"/>'
               "</technique_common></bind_material>") if diffuse or image else ""
    nodes = (nodes or "<node>{}</node>").replace(
        "{}", f'<instance_geometry url="#wedge">{binding}</instance_geometry>')
    materials = f"""<library_images><image id="image"><init_from>{image or "unused.png"}</init_from>
</image></library_images><library_effects><effect id="effect"><profile_COMMON><technique sid="t">
<lambert><diffuse>{paint}</diffuse></lambert></technique></profile_COMMON></effect>
</library_effects><library_materials><material id="paint"><instance_effect url="#effect"/>
</material></library_materials>""" if binding else ""
    return f"""<?xml version="1.0"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset><contributor><authoring_tool>{tool}</authoring_tool></contributor><up_axis>{up}</up_axis>
</asset>{materials}<library_geometries><geometry id="wedge"><mesh>
{source("point", points, "XYZ")}{source("uv", np.full((len(points), 2), .5), "ST")}
<vertices id="v"><input semantic="POSITION" source="#point"/></vertices>
<polylist material="m" count="{len(FACES)}"><input semantic="VERTEX" source="#v" offset="0"/>
<input semantic="TEXCOORD" source="#uv" offset="0"/><vcount>{words([len(f) for f in FACES])}
</vcount><p>{words(sum(FACES, []))}</p></polylist></mesh></geometry></library_geometries>
{libraries}<library_visual_scenes><visual_scene id="scene">{nodes}</visual_scene>
</library_visual_scenes><scene><instance_visual_scene url="#scene"/></scene></COLLADA>"""


def fbx(points=POINTS, up=(1, 1), front=(2, 1), diffuse=None, image="", content=""):
    """In text. An axis is its number and its sign, and `content` is the image in base64."""
    corners = sum(([*face[:-1], ~face[-1]] for face in FACES), [])
    embedded = f'Content: , "{content}"' if content else ""
    objects = f"""Material: 3, "Material::paint", "" {{
  ShadingModel: "lambert"
  Properties70: {{
   P: "DiffuseColor", "Color", "", "A",{(diffuse or "1 0 1").replace(" ", ",")}
  }}
 }}
 Texture: 4, "Texture::image", "" {{
  RelativeFilename: "{image}"
 }}
 Video: 5, "Video::image", "Clip" {{
  RelativeFilename: "{image}"
  {embedded}
 }}"""
    links = ' C: "OO",3,2\n' * bool(diffuse or image)
    links += ' C: "OP",4,3, "DiffuseColor"\n C: "OO",5,4\n' * bool(image)
    return f"""; FBX 7.4.0 project file
FBXHeaderExtension: {{
 FBXVersion: 7400
 Creator: "Tests"
}}
GlobalSettings: {{
 Properties70: {{
  P: "UpAxis", "int", "Integer", "",{up[0]}
  P: "UpAxisSign", "int", "Integer", "",{up[1]}
  P: "FrontAxis", "int", "Integer", "",{front[0]}
  P: "FrontAxisSign", "int", "Integer", "",{front[1]}
  P: "UnitScaleFactor", "double", "Number", "",2.54
 }}
}}
Objects: {{
 Geometry: 1, "Geometry::wedge", "Mesh" {{
  Vertices: *{points.size} {{
   a: {words(points, ",")}
  }}
  PolygonVertexIndex: *{len(corners)} {{
   a: {words(corners, ",")}
  }}
  LayerElementUV: 0 {{
   MappingInformationType: "ByVertice"
   ReferenceInformationType: "Direct"
   UV: *{2 * len(points)} {{
    a: {words([.5] * 2 * len(points), ",")}
   }}
  }}
  LayerElementMaterial: 0 {{
   MappingInformationType: "AllSame"
   ReferenceInformationType: "IndexToDirect"
   Materials: *1 {{
    a: 0
   }}
  }}
  Layer: 0 {{
   LayerElement: {{
    Type: "LayerElementUV"
    TypedIndex: 0
   }}
   LayerElement: {{
    Type: "LayerElementMaterial"
    TypedIndex: 0
   }}
  }}
 }}
 Model: 2, "Model::wedge", "Mesh" {{
  Version: 232
 }}
 {objects}
}}
Connections: {{
 C: "OO",2,0
 C: "OO",1,2
{links}}}
"""


def threeds():
    def chunk(number, *parts):
        return struct.pack("<HI", number, 6 + sum(map(len, parts))) + b"".join(parts)

    points = chunk(0x4110, struct.pack("<H", len(Z_UP)), Z_UP.astype("<f4").tobytes())
    faces = chunk(0x4120, struct.pack("<H", len(TRIANGLES)),
                  *(struct.pack("<4H", *triangle, 0) for triangle in TRIANGLES))
    return chunk(0x4d4d, chunk(2, struct.pack("<I", 3)),
                 chunk(0x3d3d, chunk(0x4000, b"wedge\0", chunk(0x4100, points, faces))))


def zae(model=dae(), parts=None):
    return zipped({"manifest.xml": "<dae_root>./models/a.dae#scene</dae_root>", "decoy.dae": "",
                   "models/a.dae": model, **(parts or {})})


# The wedge in clay, by extension.
WEDGES = {"ply": ply(), "off": off().encode(), "3mf": threemf(), "dae": dae().encode(),
          "zae": zae(), "fbx": fbx().encode(), "3ds": threeds()}
