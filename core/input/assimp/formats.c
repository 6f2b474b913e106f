#include "input/assimp/formats.h"

#include "input/assimp/conversion.h"
#include "input/files/zip_names.h"
#include "input/text/lexer.h"
#include "input/text/text.h"

enum { SNIFFED_BYTES = 4096 };

static const char *find_text(Bytes text, const char *wanted) {
    return text.size ? memmem(text.data, text.size, wanted, strlen(wanted)) : NULL;
}

static Bytes without_leading_space(Bytes text) {
    while (text.size && (unsigned char)*text.data <= ' ')
        text = (Bytes){text.data + 1, text.size - 1};
    return text;
}

static Affine from_z_up(void) {
    return affine_rotation(-90, vec3(1, 0, 0));
}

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
    return assimp_convert(&(Conversion){import, asset, &FBX, content, .package = NULL});
}

bool looks_like_collada(Bytes content) {
    char buffer[SNIFFED_BYTES];
    Bytes start = without_leading_space(text_peek(content, buffer, sizeof buffer));
    return (word_starts_with(start, "<") && find_text(start, "<COLLADA")) ||
           (zip_has_file(content, "manifest.xml") && zip_has_extension(content, ".dae"));
}

/* assimp has scaled it to metres, and doesn't tell the axis. */
static void orient_collada(Conversion *conversion) {
    conversion->asset->unit = 1;
    if (find_text(conversion->content, "up_axis>Z_UP"))
        conversion->upright = from_z_up();
    else if (find_text(conversion->content, "up_axis>X_UP"))
        conversion->upright = affine_rotation(90, vec3(0, 0, 1));
}

/* assimp reads only UTF-8, and trips over space before an element's text. */
static bool tidy_collada(Job *job, const char *path, Bytes content, Bytes *tidied) {
    Bytes text;
    char *copy = text_decode(job, path, content, &text) ? job_alloc(job, text.size, 1) : NULL;
    if (!copy)
        return false;
    char *out = copy;
    for (Bytes rest = text; rest.size;) {
        const char *tag_end = memchr(rest.data, '>', rest.size);
        size_t size = tag_end ? (size_t)(tag_end + 1 - rest.data) : rest.size;
        out = mempcpy(out, rest.data, size);
        rest = without_leading_space((Bytes){rest.data + size, rest.size - size});
    }
    text_release(job, content, text);
    *tidied = (Bytes){copy, (size_t)(out - copy)};
    return true;
}

/* assimp names no line for damaged XML. */
static void diagnose_collada(Conversion *conversion) {
    static const XmlRule NO_RULES[] = {{0}};
    xml_read(conversion->import->job, conversion->asset->path, conversion->original, NO_RULES,
             NULL);
}

typedef struct {
    Package package;
    uint32_t root;
} Zae;

static bool read_manifest(void *context, Bytes uri) {
    Zae *zae = context;
    uri = without_leading_space(uri);
    size_t size = 0;
    while (size < uri.size && uri.data[size] != '#' && (unsigned char)uri.data[size] >= ' ')
        size++;
    return package_find(&zae->package, (Bytes){uri.data, size}, &zae->root);
}

static bool open_zae(Import *import, const char *path, Bytes content, Zae *zae) {
    static const XmlRule MANIFEST[] = {{XML_DOCUMENT, "dae_root", 1, .close = read_manifest}, {0}};
    uint32_t manifest;
    zae->root = NO_INDEX;
    if (!package_open(import->fileset, path, content, &zae->package) ||
        !package_find(&zae->package, bytes_of("manifest.xml"), &manifest) ||
        (manifest != NO_INDEX && !package_read_xml(&zae->package, manifest, MANIFEST, zae)))
        return false;
    zae->root = zae->root == NO_INDEX ? package_first(&zae->package, ".dae") : zae->root;
    return zae->root != NO_INDEX || job_fail(import->job, FAULT_CONTENT, (Place){path, 0},
                                             "the ZAE holds no .dae file; export it again");
}

bool collada_read(Import *import, Bytes content, Asset *asset) {
    static const Dialect COLLADA = {"dae", orient_collada, diagnose_collada,
                                    .skins_need_posing = true};
    Conversion conversion = {import, asset, &COLLADA, .original = content};
    Zae zae;
    if (!assimp_library(import->job))
        return false;
    if (word_starts_with(content, "PK")) {
        if (!open_zae(import, asset->path, content, &zae))
            return false;
        conversion.package = &zae.package;
        conversion.original = package_content(&zae.package, zae.root);
    }
    if (!tidy_collada(import->job, asset->path, conversion.original, &conversion.content) ||
        !assimp_convert(&conversion))
        return false;
    job_free(import->job, conversion.content.data);
    return true;
}

/* The main chunk, and within it the version's or the editor's. A TIFF starts with "MM" too. */
bool looks_like_3ds(Bytes content) {
    const char *bytes = content.data;
    return content.size >= 16 && memcmp(bytes, "MM", 2) == 0 &&
           (memcmp(bytes + 6, "\2\0\12\0\0\0", 6) == 0 ||
            (memcmp(bytes + 6, "==", 2) == 0 && memchr(bytes + 8, 0, 8)));
}

/* The format has z up, and assimp has turned it. */
static void orient_3ds(Conversion *conversion) {
    conversion->upright = from_z_up();
    Affine back = affine_inverse(&conversion->upright);
    conversion->root = affine_compose(&back, &conversion->root);
}

bool threeds_read(Import *import, Bytes content, Asset *asset) {
    static const Dialect THREE_DS = {"3ds", .orient = orient_3ds};
    return assimp_convert(&(Conversion){import, asset, &THREE_DS, content, .package = NULL});
}
