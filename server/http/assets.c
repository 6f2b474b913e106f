/* The upload page, its examples and the OpenAPI document, from inside the binary. */
#include <string.h>
#include <zlib.h>

#include "http/reply.h"
#include "http/routes.h"
#include "static_files.h"

typedef struct {
    const char *path;
    Bytes content;
} StaticFile;

static StaticFile find(const char *path) {
    path = strcmp(path, "/") == 0 ? "/index.html" : path;
    return (StaticFile){path, embedded_file(path)};
}

bool asset_exists(const char *path) {
    return find(path).content.data;
}

static const char *type_of(StaticFile asset) {
    static const struct {
        const char *extension, *type;
    } TYPES[] = {
        {".html", "text/html; charset=utf-8"},
        {".css", "text/css; charset=utf-8"},
        {".js", "text/javascript; charset=utf-8"},
        {".json", "application/json"},
        {".svg", "image/svg+xml"},
        {".png", "image/png"},
        {".jpg", "image/jpeg"},
        {".glb", "model/gltf-binary"},
    };
    const char *extension = strrchr(asset.path, '.');
    for (size_t i = 0; extension && i < COUNT_OF(TYPES); i++)
        if (strcmp(extension, TYPES[i].extension) == 0)
            return TYPES[i].type;
    bool binary = memchr(asset.content.data, '\0', asset.content.size);
    return binary ? "application/octet-stream" : "text/plain; charset=utf-8";
}

bool answer_asset(Request *request) {
    StaticFile asset = find(request->path);
    char tag[32];
    snprintf(tag, sizeof tag, "\"%zx-%lx\"", asset.content.size,
             crc32_z(0, (const Bytef *)asset.content.data, asset.content.size));
    const char *cached = request_header(request, MHD_HTTP_HEADER_IF_NONE_MATCH);
    bool unchanged = cached && strstr(cached, tag);

    Reply reply;
    reply_begin(&reply, request, unchanged ? (Refusal){MHD_HTTP_NOT_MODIFIED, NULL} : SUCCESS,
                type_of(asset));
    reply_header(&reply, "ETag", "%s", tag);
    reply.body = asset.content; /* a 304 tells its length, but leaves it out */
    reply.body_lasts = true;
    return reply_send(&reply, request);
}
