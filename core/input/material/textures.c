#include "input/material/textures.h"

bool textures_request(Textures *textures, Place named_at, Bytes name, MapNeed need,
                      uint32_t *request) {
    Bundle *bundle = textures->bundle;
    uint32_t file;
    *request = NO_INDEX;
    if (!bundle_find(bundle, named_at, name, &file))
        return false;
    if (file == NO_INDEX)
        return missing_add(textures->missing, named_at, name, NULL, need == NEED_REQUIRED);
    bundle->files.items[file].used = true;
    if (need == NEED_NONE)
        return true;

    *request = names_add(bundle->job, &textures->paths, bytes_of(bundle_path(bundle, file)));
    if (*request == NO_INDEX)
        return false;
    if (*request == textures->requests.count)
        return list_push(bundle->job, &textures->requests,
                         (TextureRequest){file, named_at, need, NO_INDEX});
    if (need == NEED_REQUIRED)
        textures->requests.items[*request].need = need;
    return true;
}

static bool take_result(Textures *textures, TextureRequest *request, const ImageOrder *order,
                        Scene *scene) {
    bundle_release(textures->bundle, request->file);
    if (order->flaw.fault)
        return missing_add(textures->missing, request->named_at, bytes_of(order->name),
                           &order->flaw, request->need == NEED_REQUIRED);
    request->texture = (uint32_t)scene->textures.count;
    return list_push(textures->bundle->job, &scene->textures, (Texture){order->name, order->image});
}

bool textures_decode(Textures *textures, Scene *scene) {
    Bundle *bundle = textures->bundle;
    TextureRequest *requests = textures->requests.items;
    size_t count = textures->requests.count;
    if (!count)
        return true;
    ImageOrder *orders = job_calloc(bundle->job, count, sizeof *orders);
    for (size_t i = 0; orders && i < count; i++) {
        orders[i].name = bundle_path(bundle, requests[i].file);
        if (!bundle_read(bundle, requests[i].file, &orders[i].file))
            return false;
    }
    if (!orders || !images_decode(bundle->job, orders, count))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!take_result(textures, &requests[i], &orders[i], scene))
            return false;
    job_free(bundle->job, orders);
    return true;
}
