#include "input/files/file_kind.h"

#include <stdbool.h>
#include <string.h>

#include "image/formats.h"
#include "input/files/model_format.h"
#include "input/files/path.h"

typedef struct {
    FileType type;
    const char *extensions[5];
    Bytes signature;
    size_t offset; /* of the signature */
} Format;

#define SIGNATURE(text) .signature = {text, sizeof(text) - 1}

static const Format FORMATS[] = {
    {{FILE_SCENE, "scene"}, .extensions = {".scn", ".scene"}},
    {{FILE_MTL, "MTL"}, .extensions = {".mtl"}},
    {{FILE_ARCHIVE, "zip"}, {".zip"}, SIGNATURE("PK\3\4")},
    {{FILE_ARCHIVE, "zip"}, SIGNATURE("PK\5\6")},
    {{FILE_ARCHIVE, "gzip"}, {".tgz"}, SIGNATURE("\x1f\x8b\x08")},
    {{FILE_ARCHIVE, "tar"}, {".tar"}, SIGNATURE("ustar\0"), 257},
    {{FILE_ARCHIVE, "tar"}, SIGNATURE("ustar  \0"), 257},
    {{FILE_FOREIGN_MODEL, "unpacked 3MF"}, .extensions = {".model"}},
    {{FILE_FOREIGN_MODEL, "Blender (.blend)"}, {".blend"}, SIGNATURE("BLENDER")},
    {{FILE_FOREIGN_MODEL, "USD"}, {".usd", ".usda", ".usdc", ".usdz"}, SIGNATURE("PXR-USDC")},
    {{FILE_FOREIGN_MODEL, "USD"}, SIGNATURE("#usda ")},
    {{FILE_FOREIGN_MODEL, "STEP"}, {".step", ".stp"}, SIGNATURE("ISO-10303-21")},
    {{FILE_FOREIGN_MODEL, "IGES"}, .extensions = {".iges", ".igs"}},
    {{FILE_FOREIGN_MODEL, "Rhino (3DM)"}, {".3dm"}, SIGNATURE("3D Geometry File")},
    {{FILE_FOREIGN_MODEL, "SketchUp (SKP)"}, .extensions = {".skp"}},
    {{FILE_FOREIGN_MODEL, "VRML or X3D"}, {".wrl", ".vrml", ".x3d"}, SIGNATURE("#VRML")},
    {{FILE_FOREIGN_MODEL, "AMF"}, .extensions = {".amf"}},
    {{FILE_FOREIGN_MODEL, "LightWave (LWO)"}, .extensions = {".lwo"}},
    {{FILE_FOREIGN_ARCHIVE, "RAR"}, {".rar"}, SIGNATURE("Rar!\x1a")},
    {{FILE_FOREIGN_ARCHIVE, "7z"}, {".7z"}, SIGNATURE("7z\xbc\xaf")},
    {{FILE_FOREIGN_ARCHIVE, "xz"}, {".xz", ".txz"}, SIGNATURE("\3757zXZ")},
    {{FILE_FOREIGN_ARCHIVE, "bzip2"}, {".bz2", ".tbz2"}, SIGNATURE("1AY&SY"), 4},
    {{FILE_FOREIGN_ARCHIVE, "Zstandard"}, {".zst"}, SIGNATURE("\x28\xb5\x2f\xfd")},
};

FileType file_type_by_name(const char *name) {
    if (strncmp(path_base(name), "._", 2) == 0) /* macOS keeps another file's attributes there */
        return (FileType){FILE_OTHER, NULL};
    const ModelFormat *model = model_format_by_name(name);
    if (model)
        return (FileType){FILE_MODEL, model->name};
    for (const Format *format = FORMATS; format < FORMATS + COUNT_OF(FORMATS); format++)
        for (const char *const *extension = format->extensions; *extension; extension++)
            if (path_has_extension(name, *extension))
                return format->type;
    for (const ImageFormat *format = IMAGE_FORMATS; format->name; format++)
        for (const char *const *extension = format->extensions; *extension; extension++)
            if (path_has_extension(name, *extension))
                return (FileType){FILE_IMAGE, format->name};
    return (FileType){FILE_OTHER, NULL};
}

static bool has_signature(Bytes content, const Format *format) {
    Bytes signature = format->signature;
    if (!signature.size || !content.size)
        return false;
    return content.size >= format->offset + signature.size &&
           memcmp(content.data + format->offset, signature.data, signature.size) == 0;
}

FileType file_type_by_signature(Bytes content) {
    for (const Format *format = FORMATS; format < FORMATS + COUNT_OF(FORMATS); format++)
        if (has_signature(content, format))
            return format->type;
    if (is_lfs_pointer(content))
        return (FileType){FILE_LFS_POINTER, "Git LFS"};
    const ImageFormat *image = image_format(content);
    return image && image->decode ? (FileType){FILE_IMAGE, image->name}
                                  : (FileType){FILE_OTHER, NULL};
}
