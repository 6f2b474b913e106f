/* A format is a row here and a folder beside this file. Content is sniffed in this order, so
 * formats with a signature come first, and OBJ, which is little more than lines of numbers, last.
 */
#include "input/assimp/formats.h"
#include "input/3mf/3mf.h"
#include "input/gltf/gltf.h"
#include "input/obj/obj.h"
#include "input/off/off.h"
#include "input/ply/ply.h"
#include "input/stl/stl.h"

const ModelFormat MODEL_FORMATS[] = {
    {"glTF", {".gltf", ".glb"}, looks_like_gltf, gltf_read},
    {"FBX", {".fbx"}, looks_like_fbx, fbx_read},
    {"COLLADA", {".dae", ".zae"}, looks_like_collada, collada_read},
    {"3MF", {".3mf"}, looks_like_3mf, threemf_read},
    {"PLY", {".ply"}, looks_like_ply, ply_read},
    {"3DS", {".3ds"}, looks_like_3ds, threeds_read},
    {"OFF", {".off"}, looks_like_off, off_read},
    {"STL", {".stl"}, looks_like_stl, stl_read},
    {"OBJ", {".obj"}, looks_like_obj, obj_read},
    {0},
};
