#include "input/assimp/formats.h"

#include "input/assimp/conversion.h"
#include "input/text/lexer.h"
#include "input/text/text.h"

/* In text, a comment on the first line is usual, but only the first record is certain. */
bool looks_like_fbx(Bytes content) {
    char buffer[SNIFFED_BYTES];
    Bytes start = text_peek(content, buffer, sizeof buffer);
    return word_starts_with(content, "Kaydara FBX Binary") || word_starts_with(start, "; FBX ") ||
           word_starts_with(start, "FBXHeaderExtension:") ||
           (word_starts_with(start, ";") && find_text(start, "\nFBXHeaderExtension:"));
}

static Vec3 fbx_axis(const struct aiMetadata *settings, const char *name, const char *sign_name) {
    const int32_t *axis = assimp_metadata(settings, name, AI_INT32);
    const int32_t *sign = assimp_metadata(settings, sign_name, AI_INT32);
    Vec3 direction = vec3(0, 0, 0);
    if (axis && *axis >= 0 && *axis < 3)
        direction.at[*axis] = sign && *sign < 0 ? -1 : 1;
    return direction;
}

/* An FBX file's root has no transform, but later versions of assimp put the axes there. */
static void orient_fbx(Conversion *conversion) {
    const struct aiMetadata *settings = conversion->scene->mMetaData;
    const float *single = assimp_metadata(settings, "UnitScaleFactor", AI_FLOAT);
    const double *twice = assimp_metadata(settings, "UnitScaleFactor", AI_DOUBLE);
    double centimetres = single ? *single : twice ? *twice : 1;
    Vec3 up = fbx_axis(settings, "UpAxis", "UpAxisSign");
    Vec3 front = fbx_axis(settings, "FrontAxis", "FrontAxisSign");
    Vec3 right = vec3_cross(up, front);
    conversion->root = affine_identity();
    conversion->asset->unit = centimetres > 0 && isfinite(centimetres) ? centimetres / 100 : 0;
    if (vec3_length(right) > 0)
        conversion->upright = (Affine){.rows = {right, up, front}};
    else if (up.z > 0)
        conversion->upright = from_z_up();
}

bool fbx_read(Import *import, Bytes content, Asset *asset) {
    static const Dialect FBX = {"fbx", .orient = orient_fbx};
    return assimp_convert(&(Conversion){import, asset, &FBX, content, .package = NULL}) &&
           (!find_text(content, "NurbsSurfaceVersion") ||
            job_warn(import->job, (Place){asset->path, 0},
                     "skipped NURBS surfaces; convert them to polygons when exporting"));
}
