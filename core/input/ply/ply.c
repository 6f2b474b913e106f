#include "input/ply/ply.h"

#include "input/mtl/described.h"
#include "input/ply/body.h"
#include "input/text/text.h"

bool looks_like_ply(Bytes content) {
    char buffer[64];
    Bytes start = text_peek(content, buffer, sizeof buffer);
    size_t end = 3;
    while (end < start.size && (start.data[end] == ' ' || start.data[end] == '\t'))
        end++;
    return end < start.size && strncasecmp(start.data, "ply", 3) == 0 &&
           (start.data[end] == '\n' || start.data[end] == '\r');
}

static bool add_textures(const Import *import, const PlyLayout *layout, Asset *asset) {
    for (size_t i = 0; i < layout->textures.count; i++) {
        Reference texture = layout->textures.items[i];
        Definition *definition = definition_new(import->job, asset->path);
        Bytes name = {job_string(import->job, texture.name), texture.name.size};
        uint32_t index;
        if (!definition || !name.data ||
            !definition_set_map(import->job, definition, TEXTURE_COLOR,
                                map_line_plain(name, texture.line)) ||
            !mtl_add_material(import, asset, definition, &index))
            return false;
    }
    return true;
}

bool ply_read(Import *import, Bytes content, Asset *asset) {
    Job *job = import->job;
    Bytes text = content;
    PlyLayout layout;
    if (!looks_like_ply(content))
        return job_fail(job, FAULT_CONTENT, (Place){asset->path, 1},
                        "this is not PLY, whose first line is 'ply'; is it empty or misnamed?");
    if (((content.data[0] | 0x20) != 'p' || !content.data[1]) &&
        !text_decode(job, asset->path, content, &text))
        return false;
    if (!ply_read_header(job, asset->path, text, &layout) ||
        (layout.exporter.size && !(asset->exporter = job_string(job, layout.exporter))) ||
        !add_textures(import, &layout, asset) || !ply_read_body(import, &layout, asset))
        return false;
    if (asset->exporter && strstr(asset->exporter, "Blender"))
        asset->up = UP_Z;
    text_release(job, content, text);
    return true;
}
