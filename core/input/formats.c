/* A format is a row here and a folder beside this file. Content is sniffed in this order, so
 * formats with a signature come first, and OBJ, which is little more than lines of numbers, last.
 */
#include "input/gltf/gltf.h"
#include "input/obj/obj.h"
#include "input/stl/stl.h"

const ModelFormat MODEL_FORMATS[] = {
    {"glTF", {".gltf", ".glb"}, looks_like_gltf, gltf_read},
    {"STL", {".stl"}, looks_like_stl, stl_read},
    {"OBJ", {".obj"}, looks_like_obj, obj_read},
    {0},
};
