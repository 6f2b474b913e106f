#include <stdlib.h>

#include "image/rgbe.h"
#include "image/row_sink.h"
#include "libraries/tinyexr.h"

enum { MOST_PIXELS_A_BYTE = 1032 /* deflate's best ratio */ };

static bool check(const TinyexrLibrary *exr, ImageRequest *request, int status,
                  const char *reason) {
    bool unsupported = status == TINYEXR_ERROR_UNSUPPORTED_FORMAT ||
                       status == TINYEXR_ERROR_UNSUPPORTED_FEATURE ||
                       (reason && strcasestr(reason, "compression"));
    if (unsupported)
        image_refuse(request, FAULT_UNSUPPORTED, 0,
                     "this kind of OpenEXR is not supported; save it as one flat layer with ZIP or "
                     "PIZ compression");
    else if (status != TINYEXR_SUCCESS)
        image_refuse(request, FAULT_CONTENT, 0, "the OpenEXR file is damaged: %.*s",
                     reason ? (int)strcspn(reason, ".\n") : INT32_MAX,
                     reason ? reason : "it is cut off");
    exr->FreeEXRErrorMessage(reason);
    return !request->flaw.fault;
}

static bool read_header(const TinyexrLibrary *exr, Job *job, ImageRequest *request,
                        size_t *channels) {
    const unsigned char *data = (const unsigned char *)request->file.data;
    size_t size = request->file.size;
    EXRVersion version;
    EXRHeader header;
    const char *reason = NULL;
    exr->InitEXRHeader(&header);
    int status = exr->ParseEXRVersionFromMemory(&version, data, size);
    if (status == TINYEXR_SUCCESS)
        status = version.multipart || version.non_image
                     ? TINYEXR_ERROR_UNSUPPORTED_FEATURE
                     : exr->ParseEXRHeaderFromMemory(&header, &version, data, size, &reason);
    EXRBox2i box = header.data_window;
    *channels = (size_t)header.num_channels;
    exr->FreeEXRHeader(&header);
    return check(exr, request, status, reason) &&
           image_accept_size(job, request, (size_t)((int64_t)box.max_x - box.min_x + 1),
                             (size_t)((int64_t)box.max_y - box.min_y + 1),
                             (double)size * MOST_PIXELS_A_BYTE);
}

static bool take_pixels(Job *job, ImageRequest *request, const float *pixels) {
    RowSink sink;
    request->image.rgbe = true;
    bool going = row_sink_begin(&sink, job, request, false);
    while (going && sink.y < sink.height) {
        for (size_t x = 0; x < sink.width; x++, pixels += 4)
            sink.row[x] = rgbe_pack((Quad){pixels[0], pixels[1], pixels[2]});
        going = row_sink_advance(&sink);
    }
    row_sink_end(&sink);
    return going;
}

bool exr_decode(Job *job, ImageRequest *request) {
    const TinyexrLibrary *exr = tinyexr_library(job);
    size_t channels;
    if (!exr || !read_header(exr, job, request, &channels))
        return false;
    /* tinyexr holds a plane of floats for each channel, and then RGBA. */
    size_t workspace =
        (channels + 4) * sizeof(float) * request->image.width * request->image.height;
    if (!job_charge(job, workspace))
        return false;
    float *pixels = NULL;
    const char *reason = NULL;
    int status = exr->LoadEXRFromMemory(&pixels, &(int){0}, &(int){0},
                                        (const unsigned char *)request->file.data,
                                        request->file.size, &reason);
    bool decoded = check(exr, request, status, reason) && take_pixels(job, request, pixels);
    free(pixels);
    job_refund(job, workspace);
    return decoded;
}
