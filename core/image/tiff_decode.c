/* The first image of a TIFF. libtiff turns nearly any kind into 8-bit RGBA. Plain 16-bit and float
 * images, as height maps are, are read row by row instead, to keep their range. */
#include <math.h>
#include <stdio.h>

#include "image/rgbe.h"
#include "image/row_sink.h"
#include "libraries/tiff.h"

enum { WORKSPACE_BYTES = 1 << 20, PLANES = 4 };

typedef struct {
    const TiffLibrary *library;
    Job *job;
    ImageRequest *request;
    TIFF *tiff;
    uint64_t offset;
    char error[1024]; /* the first; libtiff wants this size */
    uint16_t channels, bits, sample_format, photometric;
    bool premultiplied;
} TiffReader;

static tmsize_t on_read(thandle_t handle, void *data, tmsize_t wanted) {
    TiffReader *reader = handle;
    Bytes file = reader->request->file;
    if (reader->offset >= file.size || !job_continues(reader->job))
        return 0;
    size_t left = file.size - reader->offset, size = (size_t)wanted < left ? (size_t)wanted : left;
    memcpy(data, file.data + reader->offset, size);
    reader->offset += size;
    return (tmsize_t)size;
}

static toff_t on_size(thandle_t handle) {
    return ((const TiffReader *)handle)->request->file.size;
}

static toff_t on_seek(thandle_t handle, toff_t offset, int whence) {
    TiffReader *reader = handle;
    toff_t base = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? reader->offset : on_size(handle);
    return reader->offset = base + offset;
}

static int on_close(thandle_t handle) {
    (void)handle;
    return 0;
}

/* Without a reader, the message is dropped. */
__attribute__((format(printf, 4, 0))) static int
on_message(TIFF *tiff, void *context, const char *module, const char *format, va_list arguments) {
    (void)tiff;
    (void)module;
    TiffReader *reader = context;
    if (reader && !*reader->error)
        vsnprintf(reader->error, sizeof reader->error, format, arguments);
    return 1;
}

static bool refuse_damaged(const TiffReader *reader) {
    return image_refuse(reader->request, FAULT_CONTENT, 0, "the TIFF is damaged or cut off: %s",
                        reader->error);
}

static bool open_file(TiffReader *reader) {
    const TiffLibrary *library = reader->library;
    TIFFOpenOptions *options = library->TIFFOpenOptionsAlloc();
    if (!options)
        return job_fail(reader->job, FAULT_BUSY, NOWHERE, "out of memory; try again");
    library->TIFFOpenOptionsSetErrorHandlerExtR(options, on_message, reader);
    library->TIFFOpenOptionsSetWarningHandlerExtR(options, on_message, NULL);
    reader->tiff = library->TIFFClientOpenExt("image", "rm", reader, on_read, on_read, on_seek,
                                              on_close, on_size, NULL, NULL, options);
    library->TIFFOpenOptionsFree(options);
    return reader->tiff || refuse_damaged(reader);
}

static uint16_t short_field(const TiffReader *reader, uint32_t tag) {
    uint16_t value = 0;
    reader->library->TIFFGetFieldDefaulted(reader->tiff, tag, &value);
    return value;
}

static uint32_t long_field(const TiffReader *reader, uint32_t tag) {
    uint32_t value = 0;
    reader->library->TIFFGetFieldDefaulted(reader->tiff, tag, &value);
    return value;
}

/* libtiff would multiply a separate alpha into the colours, unless told that it is there already.
 */
static void note_alpha(TiffReader *reader) {
    uint16_t count = 0, *kinds = NULL;
    reader->library->TIFFGetFieldDefaulted(reader->tiff, TIFFTAG_EXTRASAMPLES, &count, &kinds);
    reader->premultiplied = count && *kinds == EXTRASAMPLE_ASSOCALPHA;
    if (count && *kinds == EXTRASAMPLE_UNASSALPHA)
        *kinds = EXTRASAMPLE_ASSOCALPHA;
}

static uint32_t divided_by_alpha(uint32_t texel) {
    uint32_t alpha = texel >> 24, result = texel & OPAQUE;
    for (int shift = 0; alpha && shift < 24; shift += 8) {
        uint32_t level = ((texel >> shift & 255) * 255 + alpha / 2) / alpha;
        result |= (level < 255 ? level : 255) << shift;
    }
    return result;
}

static bool read_as_rgba(TiffReader *reader) {
    Image *image = &reader->request->image;
    if (!reader->library->TIFFRGBAImageOK(reader->tiff, reader->error))
        return image_refuse(reader->request, FAULT_UNSUPPORTED, 0,
                            "this kind of TIFF is not supported (%s); convert it to PNG",
                            reader->error);
    if (!image_allocate(reader->job, image, 1, false))
        return false;
    if (!reader->library->TIFFReadRGBAImageOriented(reader->tiff, image->width, image->height,
                                                    image->texels, ORIENTATION_TOPLEFT, true))
        return refuse_damaged(reader);
    size_t count = (size_t)image->width * image->height;
    image->has_alpha = !texels_are_opaque(image->texels, count);
    for (size_t i = 0; image->has_alpha && reader->premultiplied && i < count; i++)
        image->texels[i] = divided_by_alpha(image->texels[i]);
    return true;
}

static unsigned color_channels(const TiffReader *reader) {
    return reader->photometric == PHOTOMETRIC_RGB ? 3 : 1;
}

static bool is_plain_and_deep(const TiffReader *reader) {
    bool deep = reader->bits == 16
                    ? reader->sample_format == SAMPLEFORMAT_UINT
                    : reader->bits == 32 && reader->sample_format == SAMPLEFORMAT_IEEEFP;
    return deep && !(reader->premultiplied && reader->bits == 16) &&
           (reader->photometric == PHOTOMETRIC_RGB ||
            reader->photometric == PHOTOMETRIC_MINISBLACK) &&
           reader->channels >= color_channels(reader) &&
           !reader->library->TIFFIsTiled(reader->tiff) &&
           short_field(reader, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_CONTIG &&
           short_field(reader, TIFFTAG_ORIENTATION) == ORIENTATION_TOPLEFT;
}

static void convert_shorts(const TiffReader *reader, const uint16_t *samples, const RowSink *sink) {
    unsigned colors = color_channels(reader);
    uint8_t *high = (uint8_t *)sink->row, *low = (uint8_t *)sink->low_row;
    for (size_t x = 0; x < sink->width; x++, samples += reader->channels) {
        for (unsigned channel = 0; channel < 4; channel++) {
            uint16_t value = channel < 3                 ? samples[channel % colors]
                             : reader->channels > colors ? samples[colors]
                                                         : UINT16_MAX;
            *high++ = value >> 8;
            *low++ = value & 255;
        }
    }
}

static void convert_floats(const TiffReader *reader, const float *samples, const RowSink *sink) {
    unsigned colors = color_channels(reader);
    for (size_t x = 0; x < sink->width; x++, samples += reader->channels)
        sink->row[x] = rgbe_pack((Quad){samples[0], samples[1 % colors], samples[2 % colors]});
}

static bool read_deep_rows(TiffReader *reader) {
    bool floats = reader->request->image.rgbe = reader->bits == 32;
    void *samples = job_alloc(reader->job, reader->library->TIFFScanlineSize64(reader->tiff), 1);
    RowSink sink = {0};
    bool going = samples && row_sink_begin(&sink, reader->job, reader->request, !floats);
    while (going && sink.y < sink.height) {
        going = reader->library->TIFFReadScanline(reader->tiff, samples, sink.y, 0) > 0 ||
                refuse_damaged(reader);
        if (going && floats)
            convert_floats(reader, samples, &sink);
        else if (going)
            convert_shorts(reader, samples, &sink);
        going = going && row_sink_advance(&sink);
    }
    row_sink_end(&sink);
    job_free(reader->job, samples);
    return going;
}

/* libtiff holds a strip or tile as it is stored, and again decoded. */
static size_t workspace_of(const TiffReader *reader) {
    const TiffLibrary *library = reader->library;
    double piece =
        (double)(library->TIFFIsTiled(reader->tiff) ? library->TIFFTileSize64(reader->tiff)
                                                    : library->TIFFStripSize64(reader->tiff));
    if (short_field(reader, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE)
        piece *= PLANES;
    return WORKSPACE_BYTES + reader->request->file.size + (size_t)fmin(piece, 0x1p60);
}

static bool read_image(TiffReader *reader) {
    reader->channels = short_field(reader, TIFFTAG_SAMPLESPERPIXEL);
    reader->bits = short_field(reader, TIFFTAG_BITSPERSAMPLE);
    reader->sample_format = short_field(reader, TIFFTAG_SAMPLEFORMAT);
    reader->photometric = short_field(reader, TIFFTAG_PHOTOMETRIC);
    note_alpha(reader);
    size_t workspace = workspace_of(reader);
    if (!image_accept_size(reader->job, reader->request, long_field(reader, TIFFTAG_IMAGEWIDTH),
                           long_field(reader, TIFFTAG_IMAGELENGTH), INFINITY) ||
        !job_charge(reader->job, workspace))
        return false;
    bool decoded = is_plain_and_deep(reader) ? read_deep_rows(reader) : read_as_rgba(reader);
    job_refund(reader->job, workspace);
    return decoded;
}

bool tiff_decode(Job *job, ImageRequest *request) {
    TiffReader reader = {.library = tiff_library(job), .job = job, .request = request};
    if (!reader.library || !open_file(&reader))
        return false;
    bool decoded = read_image(&reader);
    reader.library->TIFFClose(reader.tiff);
    return decoded;
}
