#include "input/textures.h"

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

static bool decode(Textures *textures, TextureRequest *request, Scene *scene) {
    Bundle *bundle = textures->bundle;
    Job *job = bundle->job;
    Texture texture = {.name = bundle_path(bundle, request->file)};
    Bytes content;
    Problem flaw;
    if (!bundle_read(bundle, request->file, &content))
        return false;
    bool decoded = image_decode(job, texture.name, content, &texture.image, &flaw);
    if (!job_continues(job))
        return false;
    if (!decoded)
        return missing_add(textures->missing, request->named_at, bytes_of(texture.name), &flaw,
                           request->need == NEED_REQUIRED);
    bundle_release(bundle, request->file);
    request->texture = (uint32_t)scene->textures.count;
    return list_push(job, &scene->textures, texture);
}

bool textures_decode(Textures *textures, Scene *scene) {
    for (size_t i = 0; i < textures->requests.count; i++)
        if (!decode(textures, &textures->requests.items[i], scene))
            return false;
    return true;
}
