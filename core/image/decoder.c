#include "image/decoder.h"

#include <stdarg.h>

bool image_refuse(ImageRequest *request, Fault fault, size_t line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    problem_vformat(&request->flaw, fault, (Place){request->name, line}, format, arguments);
    va_end(arguments);
    return false;
}

bool image_accept_size(Job *job, ImageRequest *request, size_t width, size_t height,
                       double most_pixels) {
    size_t limit = job->limits.max_texture_side;
    if (!width || !height)
        return image_refuse(request, FAULT_CONTENT, 0, "the image has no pixels");
    if (width > limit || height > limit) {
        image_refuse(request, FAULT_LIMIT, 0,
                     "the image is %zux%zu, and a side may have %zu pixels at most; shrink it",
                     width, height, limit);
        request->flaw.limit = LIMIT_TEXTURE_SIDE;
        request->flaw.limit_value = limit;
        return false;
    }
    if (width * height > MAX_TEXELS)
        return image_refuse(request, FAULT_LIMIT, 0,
                            "the image is %zux%zu, and may have %d pixels at most; shrink it",
                            width, height, MAX_TEXELS);
    if ((double)(width * height) > most_pixels)
        return image_refuse(request, FAULT_CONTENT, 0,
                            "the file is cut off: %zu bytes can't hold %zux%zu pixels",
                            request->file.size, width, height);
    Image *image = &request->image;
    image->width = image->full_width = width;
    image->height = image->full_height = height;
    return true;
}

uint32_t image_reduction(const ImageRequest *request) {
    const Image *image = &request->image;
    uint32_t side = image->width > image->height ? image->width : image->height, reduction = 1;
    for (; request->enough_side && side > 1 && (side + 1) / 2 >= request->enough_side;
         reduction *= 2)
        side = (side + 1) / 2;
    return reduction;
}

bool image_allocate(Job *job, Image *image, uint32_t reduction, bool deep) {
    image->width = (image->width + reduction - 1) / reduction;
    image->height = (image->height + reduction - 1) / reduction;
    size_t count = (size_t)image->width * image->height;
    image->texels = job_alloc(job, count, sizeof *image->texels);
    image->low_bytes = deep ? job_alloc(job, count, sizeof *image->low_bytes) : NULL;
    return job_continues(job);
}

bool texels_are_opaque(const uint32_t *texels, size_t count) {
    typedef uint32_t Four __attribute__((vector_size(16), aligned(4), may_alias));
    Four fours = {OPAQUE, OPAQUE, OPAQUE, OPAQUE};
    for (; count >= 4; count -= 4, texels += 4)
        fours &= *(const Four *)texels;
    uint32_t common = fours[0] & fours[1] & fours[2] & fours[3];
    while (count--)
        common &= *texels++;
    return common == OPAQUE;
}
