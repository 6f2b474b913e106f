#include "input/asset/images.h"

static bool find_file(Import *import, const ImageSource *source, WantedImage *wanted) {
    FileSet *fileset = import->fileset;
    if (!fileset_find(fileset, source->named_at, source->name, &wanted->file) ||
        (wanted->file == NO_INDEX && source->need != IMAGE_IDLE &&
         !fileset_find_converted(fileset, source->named_at, source->name, &wanted->file)))
        return false;
    if (wanted->file == NO_INDEX)
        return source->need == IMAGE_IDLE ||
               missing_add(import->missing, source->named_at, source->name, NULL, wanted->required);
    fileset->files.items[wanted->file].used = true;
    wanted->name = fileset_path(fileset, wanted->file);
    return true;
}

static void add_use(WantedImage *known, const WantedImage *again) {
    known->required |= again->required;
    known->srgb |= again->srgb;
    if (known->enough_side && (!again->enough_side || again->enough_side > known->enough_side))
        known->enough_side = again->enough_side;
}

bool images_want(ImageSet *set, const ImageSource *source, ImageUse use, uint32_t *ticket) {
    Job *job = set->import->job;
    bool embedded = source->content.data;
    WantedImage wanted = {.file = NO_INDEX,
                          .content = source->content,
                          .named_at = source->named_at,
                          .required = source->need == IMAGE_REQUIRED || use.required,
                          .srgb = use.srgb,
                          .enough_side = use.enough_side};
    *ticket = NO_INDEX;
    if (!embedded && !find_file(set->import, source, &wanted))
        return false;
    if (source->need == IMAGE_IDLE || (!embedded && wanted.file == NO_INDEX))
        return true;

    *ticket = embedded ? names_add_copy(job, &set->keys, BYTES_OF_VALUE(source->content))
                       : names_add(job, &set->keys, bytes_of(wanted.name));
    if (*ticket < set->wanted.count) {
        add_use(&set->wanted.items[*ticket], &wanted);
        return true;
    }
    return *ticket != NO_INDEX && (!embedded || (wanted.name = job_string(job, source->name))) &&
           list_push(job, &set->wanted, wanted);
}

static bool take_result(Import *import, WantedImage *wanted, const ImageRequest *request,
                        Scene *scene) {
    if (wanted->file != NO_INDEX)
        fileset_release(import->fileset, wanted->file);
    wanted->image = request->flaw.fault ? NO_INDEX : (uint32_t)scene->images.count;
    if (request->flaw.fault)
        return missing_add(import->missing, wanted->named_at, bytes_of(wanted->name),
                           &request->flaw, wanted->required);
    return list_push(import->job, &scene->images, (NamedImage){wanted->name, request->image});
}

bool images_load(ImageSet *set, Scene *scene) {
    Import *import = set->import;
    WantedImage *wanted = set->wanted.items;
    size_t count = set->wanted.count;
    if (!count)
        return true;
    ImageRequest *requests = job_calloc(import->job, count, sizeof *requests);
    for (size_t i = 0; requests && i < count; i++) {
        requests[i].name = wanted[i].name;
        requests[i].file = wanted[i].content;
        requests[i].srgb = wanted[i].srgb;
        requests[i].enough_side = wanted[i].enough_side;
        if (wanted[i].file != NO_INDEX &&
            !fileset_read(import->fileset, wanted[i].file, &requests[i].file))
            return false;
    }
    if (!requests || !images_decode(import->job, requests, count))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!take_result(import, &wanted[i], &requests[i], scene))
            return false;
    job_free(import->job, requests);
    return true;
}
