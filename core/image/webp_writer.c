/* WebP, still or animated. libwebp compresses each frame whole. The container (RFC 9649) is written
 * here, so that the signature comes first and no frame is held longer than that takes. */
#include "base/list.h"
#include "image/encoder.h"
#include "libraries/webp.h"

enum {
    CHUNK_HEADER = 8,
    RIFF_HEADER = 12,
    VP8X_CHUNK = CHUNK_HEADER + 10,
    HAS_ANIMATION = 0x02,
    HAS_ALPHA = 0x10,
    FRAME_REPLACES = 0x02, /* what was there, without blending */
    LOSSLESS_QUALITY = 100,
    WORKSPACE_BYTES = 1 << 20,
    WORKSPACE_BYTES_A_PIXEL = 16,
};

typedef struct {
    Encoder encoder;
    Job *job;
    const WebpLibrary *webp;
    Encoding encoding;
    uint32_t *argb;      /* the frame */
    uint32_t frame, row; /* that come next */
    LIST(uint8_t) file;
} WebpWriter;

static bool append(WebpWriter *writer, const void *data, size_t size) {
    if (!list_reserve(writer->job, &writer->file, size))
        return false;
    memcpy(writer->file.items + writer->file.count, data, size);
    writer->file.count += size;
    return true;
}

static void put_number(uint8_t *out, size_t value, int bytes) {
    for (int i = 0; i < bytes; i++)
        out[i] = (uint8_t)(value >> 8 * i);
}

/* Makes the chunk that starts there reach to the file's end. */
static void close_chunk(WebpWriter *writer, size_t start) {
    put_number(writer->file.items + start + 4, writer->file.count - start - CHUNK_HEADER, 4);
}

/* The size must be even. */
static bool write_chunk(WebpWriter *writer, const char *type, const void *data, size_t size) {
    uint8_t header[CHUNK_HEADER];
    memcpy(header, type, 4);
    put_number(header + 4, size, 4);
    return append(writer, header, sizeof header) && append(writer, data, size);
}

static void put_size(uint8_t *out, const Encoding *encoding) {
    put_number(out, encoding->width - 1, 3);
    put_number(out + 3, encoding->height - 1, 3);
}

static bool write_header(WebpWriter *writer) {
    static const uint8_t CLEAR_AND_ENDLESS[6];
    const Encoding *encoding = &writer->encoding;
    uint8_t features[10] = {(encoding->alpha ? HAS_ALPHA : 0) |
                            (encoding->frames ? HAS_ANIMATION : 0)};
    put_size(features + 4, encoding);
    return write_chunk(writer, "RIFF", "WEBP", 4) &&
           write_chunk(writer, "VP8X", features, sizeof features) &&
           write_chunk(writer, "RAYP", PICTURE_SIGNATURE.data, PICTURE_SIGNATURE.size) &&
           (!encoding->frames ||
            write_chunk(writer, "ANIM", CLEAR_AND_ENDLESS, sizeof CLEAR_AND_ENDLESS));
}

static int on_bytes(const uint8_t *data, size_t size, const WebPPicture *picture) {
    return size == 0 || append(picture->custom_ptr, data, size);
}

static int on_progress(int percent, const WebPPicture *picture) {
    (void)percent;
    return job_continues(((const WebpWriter *)picture->custom_ptr)->job);
}

/* Appends the frame as a file of its own. */
static bool compress(WebpWriter *writer) {
    const WebpLibrary *webp = writer->webp;
    const Encoding *encoding = &writer->encoding;
    WebPConfig config;
    WebPPicture picture;
    webp->WebPConfigInitInternal(&config, WEBP_PRESET_DEFAULT, (float)encoding->quality,
                                 WEBP_ENCODER_ABI_VERSION);
    config.method = encoding->small ? 5 : 1;
    config.lossless = encoding->quality == LOSSLESS_QUALITY;
    if (config.lossless)
        config.quality = encoding->small ? 75 : 25; /* which then means effort */
    webp->WebPPictureInitInternal(&picture, WEBP_ENCODER_ABI_VERSION);
    picture.use_argb = true;
    picture.argb = writer->argb;
    picture.width = picture.argb_stride = (int)encoding->width;
    picture.height = (int)encoding->height;
    picture.writer = on_bytes;
    picture.progress_hook = on_progress;
    picture.custom_ptr = writer;

    size_t workspace =
        WORKSPACE_BYTES + (size_t)WORKSPACE_BYTES_A_PIXEL * encoding->width * encoding->height;
    if (!job_charge(writer->job, workspace))
        return false;
    bool done = webp->WebPEncode(&config, &picture);
    webp->WebPPictureFree(&picture);
    job_refund(writer->job, workspace);
    return (done || job_fail(writer->job, FAULT_LIMIT, NOWHERE,
                             "the picture is too large for WebP (error %d); ask for a smaller one",
                             picture.error_code)) &&
           job_continues(writer->job);
}

/* Leaves only the chunks with pixels of the file that was appended there. */
static void unwrap(WebpWriter *writer, size_t start) {
    uint8_t *file = writer->file.items + start;
    size_t header = RIFF_HEADER + (memcmp(file + RIFF_HEADER, "VP8X", 4) == 0 ? VP8X_CHUNK : 0);
    writer->file.count -= header;
    memmove(file, file + header, writer->file.count - start);
}

static bool write_frame_header(WebpWriter *writer) {
    uint8_t header[16] = {[15] = FRAME_REPLACES};
    put_size(header + 6, &writer->encoding);
    put_number(header + 12, frame_milliseconds(&writer->encoding, writer->frame), 3);
    return write_chunk(writer, "ANMF", header, sizeof header);
}

static bool write_frame(WebpWriter *writer) {
    size_t frame_start = writer->file.count;
    if (writer->encoding.frames && !write_frame_header(writer))
        return false;
    size_t start = writer->file.count;
    if (!compress(writer))
        return false;
    unwrap(writer, start);
    if (writer->encoding.frames)
        close_chunk(writer, frame_start);
    writer->frame++;
    writer->row = 0;
    return true;
}

static bool add_rows(Encoder *encoder, const uint8_t *pixels, size_t stride, uint32_t rows) {
    WebpWriter *writer = (WebpWriter *)encoder;
    size_t width = writer->encoding.width, pixel_size = writer->encoding.alpha ? 4 : 3;
    uint32_t *out = writer->argb + writer->row * width;
    for (size_t y = 0; y < rows; y++)
        for (const uint8_t *p = pixels + y * stride, *end = p + width * pixel_size; p < end;
             p += pixel_size)
            *out++ = (pixel_size == 4 ? p[3] : 255U) << 24 | p[0] << 16 | p[1] << 8 | p[2];
    writer->row += rows;
    return writer->row < writer->encoding.height || write_frame(writer);
}

static bool end(Encoder *encoder, Bytes *file) {
    WebpWriter *writer = (WebpWriter *)encoder;
    Job *job = writer->job;
    close_chunk(writer, 0);
    *file = (Bytes){(const char *)writer->file.items, writer->file.count};
    job_free(job, writer->argb);
    job_free(job, writer);
    return job_continues(job);
}

Encoder *webp_writer_begin(Job *job, Encoding encoding) {
    WebpWriter *writer = job_alloc(job, 1, sizeof *writer);
    if (!writer)
        return NULL;
    *writer = (WebpWriter){
        {add_rows, end},
        job,
        webp_library(job),
        encoding,
        .argb = job_alloc(job, (size_t)encoding.width * encoding.height, sizeof(uint32_t))};
    return writer->webp && writer->argb && write_header(writer) ? &writer->encoder : NULL;
}
