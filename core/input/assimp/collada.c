#include "input/assimp/formats.h"

#include "input/assimp/conversion.h"
#include "input/files/zip_names.h"
#include "input/text/lexer.h"
#include "input/text/text.h"

static Bytes without_leading_space(Bytes text) {
    while (text.size && (unsigned char)*text.data <= ' ')
        text = (Bytes){text.data + 1, text.size - 1};
    return text;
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
