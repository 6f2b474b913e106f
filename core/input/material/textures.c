#include "input/material/textures.h"

bool textures_request(Textures *textures, Place named_at, Bytes name, MapNeed need,
                      uint32_t *request) {
    FileSet *fileset = textures->fileset;
    uint32_t file;
    *request = NO_INDEX;
    if (!fileset_find(fileset, named_at, name, &file) ||
        (file == NO_INDEX && need != NEED_NONE &&
         !fileset_find_converted(fileset, named_at, name, &file)))
        return false;
    if (file == NO_INDEX)
        return missing_add(textures->missing, named_at, name, NULL, need == NEED_REQUIRED);
    fileset->files.items[file].used = true;
    if (need == NEED_NONE)
        return true;

    *request = names_add(fileset->job, &textures->paths, bytes_of(fileset_path(fileset, file)));
    if (*request == NO_INDEX)
        return false;
    if (*request == textures->requests.count)
        return list_push(fileset->job, &textures->requests,
                         (TextureRequest){file, named_at, need, NO_INDEX});
    if (need == NEED_REQUIRED)
        textures->requests.items[*request].need = need;
    return true;
}

static bool take_result(Textures *textures, TextureRequest *request, const ImageRequest *order,
                        Scene *scene) {
    fileset_release(textures->fileset, request->file);
    if (order->flaw.fault)
        return missing_add(textures->missing, request->named_at, bytes_of(order->name),
                           &order->flaw, request->need == NEED_REQUIRED);
    request->texture = (uint32_t)scene->images.count;
    return list_push(textures->fileset->job, &scene->images,
                     (NamedImage){order->name, order->image});
}

bool textures_decode(Textures *textures, Scene *scene) {
    FileSet *fileset = textures->fileset;
    TextureRequest *requests = textures->requests.items;
    size_t count = textures->requests.count;
    if (!count)
        return true;
    ImageRequest *orders = job_calloc(fileset->job, count, sizeof *orders);
    for (size_t i = 0; orders && i < count; i++) {
        orders[i].name = fileset_path(fileset, requests[i].file);
        if (!fileset_read(fileset, requests[i].file, &orders[i].file))
            return false;
    }
    if (!orders || !images_decode(fileset->job, orders, count))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!take_result(textures, &requests[i], &orders[i], scene))
            return false;
    job_free(fileset->job, orders);
    return true;
}
