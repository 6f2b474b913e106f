/* PNG and APNG, band by band. Each strip is deflated by itself on the pool and flushed to a byte
 * boundary, so the strips, put end to end between a header and a checksum, are one zlib stream. */
#include <isa-l/igzip_lib.h>
#include <string.h>
#include <zlib.h>

#include "base/list.h"
#include "base/pool.h"
#include "image/encoder.h"
#include "image/png_filter.h"
#include "image/png_glue.h"

enum {
    STRIP_BYTES = 96 << 10, /* of pixels; the strip stays in cache from filter to checksum */
    SAMPLE_ROWS = 8,
    ZLIB_LEVEL = 8,
    CHUNK_OVERHEAD = 16,
    ENDING_BYTES = 64,
};

/* One worker's tools. */
typedef struct {
    uint8_t *filtered, *deflated;
    union {
        struct isal_zstream quick;
        z_stream thorough;
    };
} Bench;

typedef struct {
    uint8_t *data;
    size_t size, filtered_size;
    uint32_t checksum;
} Strip;

typedef struct {
    Encoder encoder;
    Job *job;
    Encoding format;
    size_t pixel_size, row_size, strip_rows;
    uint8_t *last_row; /* of the band before */
    uint32_t checksum;
    uint32_t frame, row; /* that come next */
    uint32_t sequence;   /* numbers an animation's chunks */
    Bench **benches;     /* each made by its worker when first needed */
    png_structp png;
    LIST(uint8_t) file;
    struct isal_hufftables codes;
} PngWriter;

typedef struct {
    PngWriter *writer;
    const uint8_t *pixels;
    size_t stride, rows;
    Strip *strips;
} Band;

static size_t at_most(size_t value, size_t most) {
    return value < most ? value : most;
}

static size_t filtered_capacity(const PngWriter *writer) {
    size_t rows = writer->strip_rows > SAMPLE_ROWS ? writer->strip_rows : SAMPLE_ROWS;
    return at_most(rows, writer->format.height) * (1 + writer->row_size);
}

/* Both compressors fall back on stored blocks, which add 5 bytes to 16 KiB at worst. */
static size_t deflated_capacity(const PngWriter *writer) {
    return filtered_capacity(writer) + filtered_capacity(writer) / 1024 + ISAL_DEF_MAX_HDR_SIZE;
}

static voidpf zlib_allocate(voidpf job, uInt count, uInt size) {
    return job_alloc(job, count, size);
}

static void zlib_free(voidpf job, voidpf block) {
    job_free(job, block);
}

static Bench *bench_for(PngWriter *writer, size_t worker) {
    if (writer->benches[worker])
        return writer->benches[worker];
    size_t capacity = filtered_capacity(writer);
    Bench *bench = job_alloc(writer->job, sizeof *bench + capacity + deflated_capacity(writer), 1);
    if (!bench)
        return NULL;
    bench->filtered = (uint8_t *)(bench + 1);
    bench->deflated = bench->filtered + capacity;
    if (writer->format.small) {
        bench->thorough =
            (z_stream){.zalloc = zlib_allocate, .zfree = zlib_free, .opaque = writer->job};
        if (deflateInit2(&bench->thorough, ZLIB_LEVEL, Z_DEFLATED, -MAX_WBITS, 8, Z_FILTERED))
            return NULL;
    }
    return writer->benches[worker] = bench;
}

/* Filters `count` rows, `step` apart, into the bench. Returns their size. */
static size_t filter_rows(const Band *band, Bench *bench, size_t first, size_t count, size_t step) {
    const PngWriter *writer = band->writer;
    uint8_t *out = bench->filtered;
    for (size_t y = first; count--; y += step, out += 1 + writer->row_size) {
        const uint8_t *row = band->pixels + y * band->stride;
        const uint8_t *above = y ? row - band->stride : writer->last_row;
        if (writer->format.small)
            filter_row_well(out, row, above, writer->row_size, writer->pixel_size);
        else
            filter_row_quickly(out, row, above, writer->row_size);
    }
    return (size_t)(out - bench->filtered);
}

/* Fits Huffman codes to a few of the band's rows. With them, ISA-L's level 0 packs nearly as well
 * as its levels 1 and 2, and sooner. Those are no choice anyway: in version 2.30 they hash the
 * address of their state, so that now and then the same pixels give other bytes. */
static bool fit_codes(const Band *band) {
    Bench *bench = bench_for(band->writer, 0);
    if (!bench)
        return false;
    size_t count = at_most(band->rows, SAMPLE_ROWS), step = band->rows / count;
    size_t size = filter_rows(band, bench, step / 2, count, step);
    struct isal_huff_histogram histogram = {0};
    isal_update_histogram(bench->filtered, (int)size, &histogram);
    for (size_t i = 0; i < COUNT_OF(histogram.lit_len_histogram); i++)
        histogram.lit_len_histogram[i]++;
    for (size_t i = 0; i < COUNT_OF(histogram.dist_histogram); i++)
        histogram.dist_histogram[i]++;
    isal_create_hufftables(&band->writer->codes, &histogram);
    return true;
}

/* This and the next return the deflated size, or 0 on failure. */
static size_t deflate_quickly(PngWriter *writer, Bench *bench, size_t size) {
    struct isal_zstream *stream = &bench->quick;
    isal_deflate_stateless_init(stream);
    stream->hist_bits = 0; /* the whole window; that call leaves it unset */
    stream->hufftables = &writer->codes;
    stream->flush = FULL_FLUSH;
    stream->next_in = bench->filtered;
    stream->avail_in = size;
    stream->next_out = bench->deflated;
    stream->avail_out = deflated_capacity(writer);
    return isal_deflate_stateless(stream) == COMP_OK ? stream->total_out : 0;
}

static size_t deflate_thoroughly(const PngWriter *writer, Bench *bench, size_t size) {
    z_stream *stream = &bench->thorough;
    deflateReset(stream);
    stream->next_in = bench->filtered;
    stream->avail_in = size;
    stream->next_out = bench->deflated;
    stream->avail_out = deflated_capacity(writer);
    return deflate(stream, Z_SYNC_FLUSH) == Z_OK && stream->avail_out ? stream->total_out : 0;
}

static bool fail_to_write(Job *job, const char *reason) {
    return job_fail(job, FAULT_LIMIT, NOWHERE, "the PNG can't be written: %s", reason);
}

static void compress_strip(void *context, size_t index, size_t worker) {
    const Band *band = context;
    PngWriter *writer = band->writer;
    Bench *bench = bench_for(writer, worker);
    if (!bench)
        return;
    size_t first = index * writer->strip_rows;
    size_t size =
        filter_rows(band, bench, first, at_most(band->rows - first, writer->strip_rows), 1);
    Strip *strip = &band->strips[index];
    strip->filtered_size = size;
    strip->checksum = isal_adler32(1, bench->filtered, size);
    strip->size = writer->format.small ? deflate_thoroughly(writer, bench, size)
                                       : deflate_quickly(writer, bench, size);
    if (!strip->size)
        fail_to_write(writer->job, "compression failed");
    else if ((strip->data = job_alloc(writer->job, strip->size, 1)))
        memcpy(strip->data, bench->deflated, strip->size);
}

static void on_error(png_structp png, png_const_charp message) {
    fail_to_write(png_get_mem_ptr(png), message);
    png_longjmp(png, 1);
}

static void on_bytes(png_structp png, png_bytep data, size_t size) {
    PngWriter *writer = png_get_io_ptr(png);
    if (!list_reserve(writer->job, &writer->file, size))
        png_longjmp(png, 1);
    memcpy(writer->file.items + writer->file.count, data, size);
    writer->file.count += size;
}

static bool write_chunk(PngWriter *writer, const char *type, const void *data, size_t size) {
    if (setjmp(png_jmpbuf(writer->png)))
        return false;
    png_write_chunk(writer->png, (png_const_bytep)type, data, size);
    return true;
}

static bool write_header(PngWriter *writer) {
    if (setjmp(png_jmpbuf(writer->png)))
        return false;
    png_infop info = png_create_info_struct(writer->png);
    if (!info)
        return false;
    png_set_write_fn(writer->png, writer, on_bytes, NULL);
    png_set_user_limits(writer->png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_IHDR(writer->png, info, writer->format.width, writer->format.height, 8,
                 writer->format.alpha ? PNG_COLOR_TYPE_RGBA : PNG_COLOR_TYPE_RGB,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    if (writer->format.srgb)
        png_set_sRGB(writer->png, info, PNG_sRGB_INTENT_PERCEPTUAL);
    png_write_info(writer->png, info);
    png_destroy_info_struct(writer->png, &info);
    return true;
}

static bool write_numbered_chunk(PngWriter *writer, const char *type, const void *data,
                                 size_t size) {
    if (setjmp(png_jmpbuf(writer->png)))
        return false;
    uint8_t number[4];
    png_save_uint_32(number, writer->sequence++);
    png_write_chunk_start(writer->png, (png_const_bytep)type, sizeof number + size);
    png_write_chunk_data(writer->png, number, sizeof number);
    png_write_chunk_data(writer->png, data, size);
    png_write_chunk_end(writer->png);
    return true;
}

static bool write_pixel_data(PngWriter *writer, const void *data, size_t size) {
    return writer->frame ? write_numbered_chunk(writer, "fdAT", data, size)
                         : write_chunk(writer, "IDAT", data, size);
}

static bool write_animation_control(PngWriter *writer) {
    uint8_t control[8] = {0}; /* it ends in the number of plays, and 0 is endless */
    png_save_uint_32(control, writer->format.frames);
    return write_chunk(writer, "acTL", control, sizeof control);
}

/* Each frame replaces the whole picture. */
static bool write_frame_control(PngWriter *writer) {
    uint8_t control[22] = {0};
    png_save_uint_32(control, writer->format.width);
    png_save_uint_32(control + 4, writer->format.height);
    png_save_uint_16(control + 16, frame_milliseconds(&writer->format, writer->frame));
    png_save_uint_16(control + 18, 1000);
    return write_numbered_chunk(writer, "fcTL", control, sizeof control);
}

static bool begin_frame(PngWriter *writer) {
    static const uint8_t ZLIB_HEADER[] = {0x78, 0x01};
    memset(writer->last_row, 0, writer->row_size);
    writer->checksum = 1;
    return (!writer->format.frames || write_frame_control(writer)) &&
           write_pixel_data(writer, ZLIB_HEADER, sizeof ZLIB_HEADER);
}

static bool end_frame(PngWriter *writer) {
    uint8_t ending[6] = {0x03, 0x00}; /* an empty final block, then the checksum */
    png_save_uint_32(ending + 2, writer->checksum);
    bool written = write_pixel_data(writer, ending, sizeof ending);
    writer->frame++;
    writer->row = 0;
    return written;
}

static bool write_strips(PngWriter *writer, const Strip *strips, size_t count) {
    size_t room = ENDING_BYTES;
    for (size_t i = 0; i < count; i++)
        room += CHUNK_OVERHEAD + strips[i].size;
    if (!list_reserve(writer->job, &writer->file, room))
        return false;
    for (const Strip *strip = strips; strip < strips + count; strip++) {
        if (!write_pixel_data(writer, strip->data, strip->size))
            return false;
        writer->checksum =
            adler32_combine(writer->checksum, strip->checksum, (z_off_t)strip->filtered_size);
        job_free(writer->job, strip->data);
    }
    return true;
}

static bool add_rows(Encoder *encoder, const uint8_t *pixels, size_t stride, uint32_t rows) {
    PngWriter *writer = (PngWriter *)encoder;
    if (rows == 0)
        return true;
    if (writer->row == 0 && !begin_frame(writer))
        return false;
    size_t count = (rows + writer->strip_rows - 1) / writer->strip_rows;
    Band band = {writer, pixels, stride, rows, job_alloc(writer->job, count, sizeof(Strip))};
    if (!band.strips || !(writer->format.small || fit_codes(&band)) ||
        !job_parallel(writer->job, count, compress_strip, &band) ||
        !write_strips(writer, band.strips, count))
        return false;
    memcpy(writer->last_row, pixels + (rows - 1) * stride, writer->row_size);
    job_free(writer->job, band.strips);
    writer->row += rows;
    return writer->row < writer->format.height || end_frame(writer);
}

static bool end(Encoder *encoder, Bytes *png) {
    PngWriter *writer = (PngWriter *)encoder;
    if (!job_continues(writer->job) || !write_chunk(writer, "IEND", NULL, 0))
        return false;
    *png = (Bytes){(const char *)writer->file.items, writer->file.count};

    Job *job = writer->job;
    for (size_t i = 0; i < job_workers(job); i++) {
        if (writer->benches[i] && writer->format.small)
            deflateEnd(&writer->benches[i]->thorough);
        job_free(job, writer->benches[i]);
    }
    png_destroy_write_struct(&writer->png, NULL);
    job_free(job, writer->benches);
    job_free(job, writer->last_row);
    job_free(job, writer);
    return true;
}

Encoder *png_writer_begin(Job *job, Encoding encoding) {
    PngWriter *writer = job_alloc(job, 1, sizeof *writer);
    if (!writer)
        return NULL;
    size_t pixel_size = encoding.alpha ? 4 : 3, row_size = pixel_size * encoding.width;
    *writer = (PngWriter){
        .encoder = {add_rows, end},
        .job = job,
        .format = encoding,
        .pixel_size = pixel_size,
        .row_size = row_size,
        .strip_rows = (STRIP_BYTES + row_size - 1) / row_size,
        .last_row = job_alloc(job, row_size, 1),
        .benches = job_calloc(job, job_workers(job), sizeof *writer->benches),
        .png = png_create_write_struct_2(PNG_LIBPNG_VER_STRING, NULL, on_error, glue_ignore_warning,
                                         job, glue_allocate, glue_free),
    };
    bool begun = writer->last_row && writer->benches && writer->png && write_header(writer) &&
                 write_chunk(writer, "tEXt", PICTURE_SIGNATURE.data, PICTURE_SIGNATURE.size) &&
                 (!encoding.frames || write_animation_control(writer));
    return begun ? &writer->encoder : NULL;
}
