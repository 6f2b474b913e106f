#include "image/image.h"

#include <stdlib.h>

#include "base/pool.h"
#include "image/formats.h"
#include "image/rgbe.h"
#include "image/row_sink.h"

enum { MEAN_SAMPLES = 4096, MEAN_SLANT = 2531 /* MEAN_SAMPLES over the golden ratio */ };

typedef struct {
    ImageRequest *request;
    bool (*decode)(Job *job, ImageRequest *request); /* NULL if the file is refused already */
    bool uses_pool;
} Decoding;

typedef struct {
    Job *job;
    Decoding *decodings;
} Batch;

static void refuse_unread(ImageRequest *request, const ImageFormat *format) {
    if (request->file.size == 0)
        image_refuse(request, FAULT_CONTENT, 0, "the file is empty");
    else if (is_lfs_pointer(request->file))
        image_refuse(request, FAULT_CONTENT, 0,
                     "this is a Git LFS pointer, not the image; run `git lfs pull`");
    else if (format)
        image_refuse(request, FAULT_UNSUPPORTED, 0,
                     "%s images are not supported; convert it to PNG or JPEG", format->name);
    else
        image_refuse(request, FAULT_UNSUPPORTED, 0,
                     "this is in no image format that raypost knows; save it as PNG or JPEG");
}

/* Loads the library that the file needs, before any work is spent. */
static bool prepare(Job *job, ImageRequest *request, Decoding *decoding) {
    const ImageFormat *format = image_format_guess(request->file);
    request->image = (Image){0};
    request->flaw.fault = FAULT_NONE;
    *decoding = (Decoding){.request = request};
    if (!format || !format->decode) {
        refuse_unread(request, format);
        return true;
    }
    *decoding = (Decoding){request, format->decode, format->uses_pool};
    return !format->library || job->load_library(job, format->library);
}

static int largest_first(const void *left, const void *right) {
    const ImageRequest *a = ((const Decoding *)left)->request;
    const ImageRequest *b = ((const Decoding *)right)->request;
    if (a->file.size != b->file.size)
        return a->file.size > b->file.size ? -1 : 1;
    return a < b ? -1 : a > b;
}

/* The libraries decode a file on one thread, so the long ones start first. A JPEG that is most of
 * the batch gets the whole pool instead. */
static void schedule(Decoding *decodings, size_t count) {
    qsort(decodings, count, sizeof *decodings, largest_first);
    size_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += decodings[i].request->file.size;
    if (decodings->decode == jpeg_decode && decodings->request->file.size > total / 4 * 3)
        *decodings = (Decoding){decodings->request, jpeg_decode_on_pool, true};
}

static void run(Job *job, const Decoding *decoding) {
    ImageRequest *request = decoding->request;
    if (decoding->decode && decoding->decode(job, request) && image_reduce(job, request))
        return;
    job_free(job, request->image.texels);
    job_free(job, request->image.low_bytes);
    request->image = (Image){0};
}

static void run_alone(void *context, size_t index, size_t worker) {
    (void)worker;
    const Batch *batch = context;
    if (!batch->decodings[index].uses_pool)
        run(batch->job, &batch->decodings[index]);
}

static bool run_batch(Job *job, ImageRequest *requests, Decoding *decodings, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!prepare(job, &requests[i], &decodings[i]))
            return false;
    schedule(decodings, count);
    job_parallel(job, count, run_alone, &(Batch){job, decodings});
    for (size_t i = 0; i < count && job_continues(job); i++)
        if (decodings[i].uses_pool)
            run(job, &decodings[i]);
    /* Limits fail the job only here, in order, so that the same file is blamed every time. */
    for (size_t i = 0; i < count; i++)
        if (requests[i].flaw.fault == FAULT_LIMIT)
            return job_fail_with(job, &requests[i].flaw);
    return job_continues(job);
}

bool images_decode(Job *job, ImageRequest *requests, size_t count) {
    Decoding *decodings = job_alloc(job, count, sizeof *decodings);
    bool going = decodings && (!count || run_batch(job, requests, decodings, count));
    job_free(job, decodings);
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
    Quad sum = {0};
    for (size_t i = 0; i < count; i++) {
        size_t y = i * image->height / count, x = i * MEAN_SLANT % count * image->width / count;
        uint32_t texel = image->texels[y * image->width + x];
        sum += image->rgbe ? quad_min(rgbe_unpack(texel), quad_all(1)) * 255
                           : (Quad){texel & 255, texel >> 8 & 255, texel >> 16 & 255};
    }
    for (int channel = 0; channel < 3; channel++)
        mean[channel] = sum[channel] / (255.0F * (float)count);
}
