#include <math.h>

#include "image/rgbe.h"
#include "image/row_sink.h"
#include "libraries/tinyexr.h"

enum { MOST_PIXELS_A_BYTE = 1032 /* deflate's best ratio */ };

typedef struct {
    const TinyexrLibrary *library;
    Job *job;
    ImageRequest *request;
    EXRHeader header;
    EXRImage image;
    const char *reason;
    int planes[3]; /* the channels that hold red, green and blue */
} ExrReader;

static bool refuse_unsupported(const ExrReader *reader) {
    return image_refuse(reader->request, FAULT_UNSUPPORTED, 0,
                        "this kind of OpenEXR is not supported; save it as one flat layer with ZIP "
                        "or PIZ compression");
}

static bool refuse_damaged(const ExrReader *reader, const char *reason) {
    return image_refuse(reader->request, FAULT_CONTENT, 0, "the OpenEXR file is damaged: %.*s",
                        (int)strcspn(reason, ".\n"), reason);
}

static bool check(const ExrReader *reader, int status) {
    if (status == TINYEXR_SUCCESS)
        return true;
    const char *reason = reader->reason ? reader->reason : "it is cut off";
    bool unsupported = status == TINYEXR_ERROR_UNSUPPORTED_FORMAT ||
                       status == TINYEXR_ERROR_UNSUPPORTED_FEATURE ||
                       strcasestr(reason, "compression type");
    return unsupported ? refuse_unsupported(reader) : refuse_damaged(reader, reason);
}

static bool read_header(ExrReader *reader) {
    const unsigned char *data = (const unsigned char *)reader->request->file.data;
    size_t size = reader->request->file.size;
    EXRVersion version;
    if (!check(reader, reader->library->ParseEXRVersionFromMemory(&version, data, size)))
        return false;
    if (version.multipart || version.non_image)
        return refuse_unsupported(reader);
    const EXRBox2i *box = &reader->header.data_window;
    return check(reader, reader->library->ParseEXRHeaderFromMemory(&reader->header, &version, data,
                                                                   size, &reader->reason)) &&
           image_accept_size(
               reader->job, reader->request, (size_t)((int64_t)box->max_x - box->min_x + 1),
               (size_t)((int64_t)box->max_y - box->min_y + 1), (double)size * MOST_PIXELS_A_BYTE);
}

/* A lone channel is grey, whatever its name. */
static bool choose_planes(ExrReader *reader) {
    static const char *const NAMES[] = {"R", "G", "B"};
    EXRHeader *header = &reader->header;
    for (int color = 0; color < 3; color++) {
        int plane = 0;
        while (header->num_channels != 1 && plane < header->num_channels &&
               strcmp(header->channels[plane].name, NAMES[color]) != 0)
            plane++;
        if (plane == header->num_channels || header->pixel_types[plane] == TINYEXR_PIXELTYPE_UINT)
            return refuse_unsupported(reader);
        header->requested_pixel_types[plane] = TINYEXR_PIXELTYPE_FLOAT;
        reader->planes[color] = plane;
    }
    return true;
}

static void pack_run(const ExrReader *reader, unsigned char *const *planes, size_t first,
                     size_t count, uint32_t *texels) {
    const float *red = (const void *)planes[reader->planes[0]];
    const float *green = (const void *)planes[reader->planes[1]];
    const float *blue = (const void *)planes[reader->planes[2]];
    for (size_t at = first; at < first + count; at++)
        *texels++ = rgbe_pack((Quad){red[at], green[at], blue[at]});
}

static bool pack_tiled_row(const ExrReader *reader, const RowSink *sink) {
    size_t width = (size_t)reader->header.tile_size_x, height = (size_t)reader->header.tile_size_y;
    size_t across = (sink->width + width - 1) / width, index = sink->y / height * across;
    for (size_t x = 0; x < sink->width; x += width, index++) {
        const EXRTile *tile =
            index < (size_t)reader->image.num_tiles ? &reader->image.tiles[index] : NULL;
        if (!tile || (size_t)tile->offset_x != x / width ||
            (size_t)tile->offset_y != sink->y / height)
            return refuse_damaged(reader, "a tile is missing");
        pack_run(reader, tile->images, sink->y % height * width,
                 sink->width - x < width ? sink->width - x : width, sink->row + x);
    }
    return true;
}

static bool take_pixels(ExrReader *reader) {
    RowSink sink;
    reader->request->image.rgbe = true;
    bool going = row_sink_begin(&sink, reader->job, reader->request, false);
    while (going && sink.y < sink.height) {
        if (reader->header.tiled)
            going = pack_tiled_row(reader, &sink);
        else
            pack_run(reader, reader->image.images, (size_t)sink.y * sink.width, sink.width,
                     sink.row);
        going = going && row_sink_advance(&sink);
    }
    row_sink_end(&sink);
    return going;
}

/* tinyexr holds a plane of floats for each channel, in whole tiles, and perhaps smaller levels. */
static size_t workspace_of(const ExrReader *reader) {
    const EXRHeader *header = &reader->header;
    double width = reader->request->image.width, height = reader->request->image.height;
    if (header->tiled) {
        width += fabs((double)header->tile_size_x);
        height += fabs((double)header->tile_size_y);
        height *= header->tile_level_mode == TINYEXR_TILE_ONE_LEVEL ? 1 : 4;
    }
    return (size_t)fmin(width * height * header->num_channels * sizeof(float), 0x1p60);
}

static bool read_pixels(ExrReader *reader) {
    Bytes file = reader->request->file;
    size_t workspace = workspace_of(reader);
    if (reader->header.tiled && (reader->header.tile_size_x < 1 || reader->header.tile_size_y < 1))
        return refuse_damaged(reader, "its tiles have no size");
    if (!job_charge(reader->job, workspace))
        return false;
    bool loaded = check(reader, reader->library->LoadEXRImageFromMemory(
                                    &reader->image, &reader->header,
                                    (const unsigned char *)file.data, file.size, &reader->reason));
    bool taken = loaded && take_pixels(reader);
    if (loaded)
        reader->library->FreeEXRImage(&reader->image);
    job_refund(reader->job, workspace);
    return taken;
}

bool exr_decode(Job *job, ImageRequest *request) {
    ExrReader reader = {.library = tinyexr_library(job), .job = job, .request = request};
    if (!reader.library)
        return false;
    bool decoded = read_header(&reader) && choose_planes(&reader) && read_pixels(&reader);
    reader.library->FreeEXRHeader(&reader.header);
    reader.library->FreeEXRErrorMessage(reader.reason);
    return decoded;
}
