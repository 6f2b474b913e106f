#include <math.h>

#include "image/decoder.h"
#include "libraries/webp.h"

enum {
    LOSSLESS = 2, /* WebPBitstreamFeatures.format */
    WORKSPACE_BYTES = 256 << 10,
    WORKSPACE_BYTES_A_COLUMN = 128,
    PLANE_BYTES_A_PIXEL = 5, /* libwebp decodes a lossless image or alpha whole, by itself */
};

static bool check(Job *job, ImageRequest *request, VP8StatusCode status) {
    if (status == VP8_STATUS_OUT_OF_MEMORY)
        return job_fail(job, FAULT_BUSY, NOWHERE, "out of memory; try again");
    return status == VP8_STATUS_OK ||
           image_refuse(request, FAULT_CONTENT, 0, "the WebP is damaged%s",
                        status == VP8_STATUS_NOT_ENOUGH_DATA ? ": its data is cut off" : "");
}

static void aim_at_image(WebPDecoderConfig *config, const Image *image) {
    config->options.use_scaling =
        image->width < image->full_width || image->height < image->full_height;
    config->options.scaled_width = (int)image->width;
    config->options.scaled_height = (int)image->height;
    config->output.colorspace = MODE_RGBA;
    config->output.is_external_memory = true;
    config->output.u.RGBA = (WebPRGBABuffer){(uint8_t *)image->texels, 4 * (int)image->width,
                                             (size_t)4 * image->width * image->height};
}

bool webp_decode(Job *job, ImageRequest *request) {
    const WebpLibrary *webp = webp_library(job);
    const uint8_t *data = (const uint8_t *)request->file.data;
    Image *image = &request->image;
    WebPDecoderConfig config;
    const WebPBitstreamFeatures *features = &config.input;
    if (!webp)
        return false;
    webp->WebPInitDecoderConfigInternal(&config, WEBP_DECODER_ABI_VERSION);
    if (!check(job, request,
               webp->WebPGetFeaturesInternal(data, request->file.size, &config.input,
                                             WEBP_DECODER_ABI_VERSION)) ||
        !image_accept_size(job, request, (size_t)features->width, (size_t)features->height,
                           INFINITY))
        return false;
    if (features->has_animation)
        return image_refuse(request, FAULT_UNSUPPORTED, 0,
                            "animated WebP images are not supported; save one frame");

    /* libwebp's scaler loses the colours under clear texels, so it gets only plain photographs. */
    bool whole = features->has_alpha || features->format == LOSSLESS;
    size_t workspace = WORKSPACE_BYTES + (size_t)WORKSPACE_BYTES_A_COLUMN * image->width +
                       (whole ? (size_t)PLANE_BYTES_A_PIXEL * image->width * image->height : 0);
    if (!image_allocate(job, image, whole ? 1 : image_reduction(request), false) ||
        !job_charge(job, workspace))
        return false;
    aim_at_image(&config, image);
    bool decoded = check(job, request, webp->WebPDecode(data, request->file.size, &config));
    job_refund(job, workspace);
    image->has_alpha = decoded && features->has_alpha &&
                       !texels_are_opaque(image->texels, (size_t)image->width * image->height);
    return decoded;
}
