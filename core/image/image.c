#include "image/image.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/pool.h"
#include "image/decoder.h"

enum { MEAN_SAMPLES = 4096, MEAN_SLANT = 2531 /* MEAN_SAMPLES over the golden ratio */ };

#define MAGIC(text)                                                                                \
    { text, sizeof(text) - 1 }

static bool holds(Bytes file, size_t offset, Bytes magic) {
    return offset <= file.size && magic.size <= file.size - offset &&
           memcmp(file.data + offset, magic.data, magic.size) == 0;
}

ImageFormat image_format(Bytes file) {
    if (holds(file, 0, (Bytes)MAGIC("\x89PNG")))
        return IMAGE_PNG;
    if (holds(file, 0, (Bytes)MAGIC("\xff\xd8\xff")))
        return IMAGE_JPEG;
    file = without_utf8_mark(file);
    bool netpbm = file.size > 2 && file.data[0] == 'P' && file.data[1] &&
                  strchr("2356", file.data[1]) &&
                  (isspace((uint8_t)file.data[2]) || file.data[2] == '#');
    return netpbm ? IMAGE_PPM : IMAGE_UNKNOWN;
}

/* The name of a format that raypost knows of but doesn't read, or NULL. */
static const char *foreign_format(const char *name, Bytes file) {
    static const struct {
        const char *format;
        size_t offset;
        Bytes magic;
    } KNOWN[] = {
        {"BMP", 0, MAGIC("BM")},           {"GIF", 0, MAGIC("GIF8")},
        {"TIFF", 0, MAGIC("II*\0")},       {"TIFF", 0, MAGIC("MM\0*")},
        {"WebP", 8, MAGIC("WEBP")},        {"DDS", 0, MAGIC("DDS ")},
        {"OpenEXR", 0, MAGIC("v/1\x01")},  {"Radiance HDR", 0, MAGIC("#?R")},
        {"Photoshop", 0, MAGIC("8BPS")},   {"KTX", 0, MAGIC("\xabKTX")},
        {"AVIF", 4, MAGIC("ftypavi")},     {"HEIC", 4, MAGIC("ftyphei")},
        {"JPEG 2000", 4, MAGIC("jP  ")},   {"JPEG XL", 4, MAGIC("JXL ")},
        {"JPEG XL", 0, MAGIC("\xff\x0a")}, {"QOI", 0, MAGIC("qoif")},
        {"PBM", 0, MAGIC("P1")},           {"PBM", 0, MAGIC("P4")},
        {"PAM", 0, MAGIC("P7")},           {"PFM", 0, MAGIC("PF\n")},
        {"SVG", 0, MAGIC("<svg")},
    };
    for (size_t i = 0; i < COUNT_OF(KNOWN); i++)
        if (holds(file, KNOWN[i].offset, KNOWN[i].magic))
            return KNOWN[i].format;
    /* TGA has no signature but an optional one at its end. */
    const char *extension = name ? strrchr(name, '.') : NULL;
    bool targa = (extension && strcasecmp(extension, ".tga") == 0) ||
                 holds(file, file.size - 18, (Bytes)MAGIC("TRUEVISION-XFILE"));
    return targa ? "TGA" : NULL;
}

static void refuse_unknown(ImageRequest *request) {
    const char *format = foreign_format(request->name, request->file);
    if (request->file.size == 0)
        image_refuse(request, FAULT_CONTENT, 0, "the file is empty");
    else if (holds(request->file, 0, (Bytes)MAGIC("version https://git-lfs")))
        image_refuse(request, FAULT_CONTENT, 0,
                     "this is a Git LFS pointer, not the image; run `git lfs pull`");
    else if (format)
        image_refuse(request, FAULT_UNSUPPORTED, 0,
                     "%s images are not supported; convert it to PNG, JPEG or PPM", format);
    else
        image_refuse(request, FAULT_UNSUPPORTED, 0, "this is not a PNG, JPEG, PPM or PGM image");
}

bool image_refuse(ImageRequest *request, Fault fault, size_t line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    problem_vformat(&request->flaw, fault, (Place){request->name, line}, format, arguments);
    va_end(arguments);
    return false;
}

bool image_allocate(Job *job, ImageRequest *request, size_t width, size_t height,
                    double most_pixels, bool deep) {
    size_t limit = job->limits.max_texture_side;
    if (width > limit || height > limit) {
        image_refuse(request, FAULT_LIMIT, 0,
                     "the image is %zux%zu, and a side may have %zu pixels at most; shrink it",
                     width, height, limit);
        request->flaw.limit = LIMIT_TEXTURE_SIDE;
        request->flaw.limit_value = limit;
        return false;
    }
    if ((double)width * (double)height > most_pixels)
        return image_refuse(request, FAULT_CONTENT, 0,
                            "the file is cut off: %zu bytes can't hold %zux%zu pixels",
                            request->file.size, width, height);
    Image *image = &request->image;
    image->width = image->full_width = width;
    image->height = image->full_height = height;
    image->texels = job_alloc(job, width * height, sizeof *image->texels);
    image->low_bytes = deep ? job_alloc(job, width * height, sizeof *image->low_bytes) : NULL;
    return job_continues(job);
}

typedef struct {
    Job *job;
    ImageRequest *requests;
    const ImageRequest *giant; /* the JPEG that is most of the batch, and so gets the whole pool */
} Batch;

static const ImageRequest *find_giant(const ImageRequest *requests, size_t count) {
    size_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += requests[i].file.size;
    for (size_t i = 0; i < count; i++)
        if (requests[i].file.size > total / 4 * 3 && image_format(requests[i].file) == IMAGE_JPEG)
            return &requests[i];
    return NULL;
}

/* The libraries decode a file on one thread, so this task lasts as long as its file takes. */
static void decode_alone(void *context, size_t index, size_t worker) {
    (void)worker;
    const Batch *batch = context;
    ImageRequest *request = &batch->requests[index];
    ImageFormat format = image_format(request->file);
    if (format == IMAGE_PNG)
        png_decode(batch->job, request);
    else if (format == IMAGE_JPEG && request != batch->giant)
        jpeg_decode(batch->job, request, 1);
}

/* Limits fail the job only here, in order, so that the same file is blamed every time. */
static bool finish_request(const Batch *batch, ImageRequest *request) {
    Job *job = batch->job;
    ImageFormat format = image_format(request->file);
    if (request == batch->giant)
        jpeg_decode(job, request, job_workers(job));
    else if (format == IMAGE_PPM)
        ppm_decode(job, request);
    else if (format == IMAGE_UNKNOWN)
        refuse_unknown(request);
    if (request->flaw.fault == FAULT_LIMIT)
        return job_fail_with(job, &request->flaw);
    if (request->flaw.fault) {
        job_free(job, request->image.texels);
        job_free(job, request->image.low_bytes);
        request->image = (Image){0};
    }
    return job_continues(job);
}

bool images_decode(Job *job, ImageRequest *requests, size_t count) {
    for (size_t i = 0; i < count; i++) {
        requests[i].image = (Image){0};
        requests[i].flaw.fault = FAULT_NONE;
    }
    Batch batch = {job, requests, find_giant(requests, count)};
    bool going = job_parallel(job, count, decode_alone, &batch);
    for (size_t i = 0; going && i < count; i++)
        going = finish_request(&batch, &requests[i]);
    return going;
}

bool image_is_grey(const Image *image) {
    for (size_t y = 0; y < image->height; y++) {
        const uint32_t *row = image->texels + y * image->width;
        uint32_t differences = 0;
        for (size_t x = 0; x < image->width; x++)
            differences |= row[x] ^ row[x] >> 8;
        if (differences & 0xffff)
            return false;
    }
    return true;
}

void image_mean(const Image *image, float mean[3]) {
    /* The samples lie on a slanted lattice, so that stripes don't fool it. */
    const size_t count = MEAN_SAMPLES;
    uint32_t sums[3] = {0};
    for (size_t i = 0; i < count; i++) {
        size_t y = i * image->height / count, x = i * MEAN_SLANT % count * image->width / count;
        uint32_t texel = image->texels[y * image->width + x];
        for (int channel = 0; channel < 3; channel++)
            sums[channel] += texel >> 8 * channel & 255;
    }
    for (int channel = 0; channel < 3; channel++)
        mean[channel] = (float)sums[channel] / (255.0F * (float)count);
}
