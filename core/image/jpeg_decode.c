#include <math.h>
#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>
/* Only now, since the messages' numbers depend on the configuration that the above reads. */
#include <jerror.h>

#include "base/pool.h"
#include "image/decoder.h"
#include "image/jpeg_scans.h"

enum {
    MAX_SCANS = 100,
    ROWS_AT_ONCE = 16,
    /* With Huffman codes, the most finely sampled channel takes a bit at least for each block. */
    MOST_PIXELS_A_BYTE = 8 * DCTSIZE2,
    LEAST_PIXELS_A_BAND = 1 << 19,
    BAND_STEP = 12 * DCTSIZE, /* whole blocks, for each sampling factor from 1 to 4 */
    PIXELS_FOR_A_BYTE = 4,    /* that take as long to make as a byte takes to read */
    WORKSPACE_BYTES = 128 << 10,
    WORKSPACE_BYTES_A_COLUMN = 256,
};

typedef struct {
    struct jpeg_decompress_struct jpeg; /* first, so that callbacks find the rest */
    struct jpeg_error_mgr errors;
    struct jpeg_progress_mgr progress;
    jmp_buf escape;
    Job *job;
    ImageRequest *request;
    uint32_t reduction;
    size_t most_bands, band, bands;
    Bytes coarse; /* the file without its fine scans, if they are left out */
    size_t charged;
    JBLOCKARRAY planes[MAX_COMPONENTS];
    size_t plane_count;
} JpegReader;

static void on_error(j_common_ptr jpeg) {
    JpegReader *reader = (JpegReader *)jpeg;
    char message[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, message);
    int code = jpeg->err->msg_code;
    if (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER)
        image_refuse(reader->request, FAULT_CONTENT, 0, "the JPEG is damaged: its data is cut off");
    else if (code == JERR_BAD_PRECISION || code == JERR_SOF_UNSUPPORTED)
        image_refuse(reader->request, FAULT_UNSUPPORTED, 0,
                     "12-bit and lossless JPEG images are not supported; convert it to PNG");
    else
        image_refuse(reader->request, FAULT_CONTENT, 0, "the JPEG is damaged: %s", message);
    longjmp(reader->escape, 1);
}

/* Where pixels are lost, libjpeg only warns, and carries on in grey. */
static void on_message(j_common_ptr jpeg, int level) {
    int code = jpeg->err->msg_code;
    bool lost = code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC ||
                code == JWRN_ARITH_BAD_CODE;
    /* A file that lacks only its end marker is whole. Huffman decoding of a single scan tells the
     * difference by JWRN_HIT_MARKER; between several scans nothing does. */
    j_decompress_ptr decompressor = (j_decompress_ptr)jpeg;
    bool may_be_whole = decompressor->output_scan_number > 0 && !decompressor->arith_code;
    if (level < 0 && (lost || (code == JWRN_JPEG_EOF && !may_be_whole)))
        on_error(jpeg);
}

static void on_progress(j_common_ptr jpeg) {
    JpegReader *reader = (JpegReader *)jpeg;
    if (reader->jpeg.input_scan_number > MAX_SCANS) {
        image_refuse(reader->request, FAULT_LIMIT, 0,
                     "the JPEG has more than %d scans; save it again as a baseline JPEG",
                     MAX_SCANS);
        longjmp(reader->escape, 1);
    }
    if (!job_continues(reader->job))
        longjmp(reader->escape, 1);
}

/* With several scans, libjpeg keeps all the coefficients of each channel. In the job's memory they
 * are counted, and fill several times faster, since they lie in huge pages. */
static jvirt_barray_ptr on_request_plane(j_common_ptr jpeg, int pool, boolean zeroed,
                                         JDIMENSION width, JDIMENSION height, JDIMENSION window) {
    (void)pool, (void)zeroed, (void)window;
    JpegReader *reader = (JpegReader *)jpeg;
    size_t table_blocks = 1 + height * sizeof(JBLOCKROW) / sizeof(JBLOCK);
    JBLOCKROW blocks =
        job_calloc(reader->job, table_blocks + (size_t)width * height, sizeof(JBLOCK));
    if (!blocks)
        longjmp(reader->escape, 1);
    JBLOCKARRAY rows = reader->planes[reader->plane_count++] = (JBLOCKARRAY)(void *)blocks;
    for (size_t y = 0; y < height; y++)
        rows[y] = blocks + table_blocks + y * width;
    return (jvirt_barray_ptr)rows;
}

static JBLOCKARRAY on_access_plane(j_common_ptr jpeg, jvirt_barray_ptr plane, JDIMENSION first,
                                   JDIMENSION count, boolean writable) {
    (void)jpeg, (void)count, (void)writable;
    return (JBLOCKARRAY)plane + first;
}

/* For the few rows that libjpeg allocates by itself. */
static bool charge_workspace(JpegReader *reader) {
    size_t bytes = WORKSPACE_BYTES + (size_t)WORKSPACE_BYTES_A_COLUMN * reader->jpeg.image_width;
    if (!job_charge(reader->job, bytes))
        return false;
    reader->charged = bytes;
    return true;
}

/* Adobe's programs, whose files these nearly all are, store the inks inverted. */
static void inks_to_texels(uint32_t *texels, size_t count, bool inverted) {
    for (size_t i = 0; i < count; i++) {
        uint32_t light = inverted ? texels[i] : ~texels[i];
        texels[i] = OPAQUE;
        for (int shift = 0; shift < 24; shift += 8)
            texels[i] |= ((light >> shift & 255) * (light >> 24) + 127) / 255 << shift;
    }
}

static void read_rows(j_decompress_ptr jpeg, const Image *image, size_t end) {
    while (jpeg->output_scanline < end) {
        uint32_t *first = image->texels + (size_t)jpeg->output_scanline * image->width;
        size_t left = end - jpeg->output_scanline, count = 0;
        JSAMPROW rows[ROWS_AT_ONCE];
        for (; count < ROWS_AT_ONCE && count < left; count++)
            rows[count] = (JSAMPROW)(first + count * image->width);
        count = jpeg_read_scanlines(jpeg, rows, count);
        if (jpeg->out_color_space == JCS_CMYK)
            inks_to_texels(first, count * image->width, jpeg->saw_Adobe_marker);
    }
}

static void read_header(JpegReader *reader) {
    j_decompress_ptr jpeg = &reader->jpeg;
    Bytes file = reader->coarse.data ? reader->coarse : reader->request->file;
    jpeg_create_decompress(jpeg);
    jpeg->progress = &reader->progress;
    jpeg->mem->request_virt_barray = on_request_plane;
    jpeg->mem->access_virt_barray = on_access_plane;
    jpeg_mem_src(jpeg, (const unsigned char *)file.data, file.size);
    jpeg_read_header(jpeg, TRUE);
}

/* Each band's decoder has to read all the bytes before it, so bands pay only as long as making
 * the pixels is most of the work. */
static void plan_bands(JpegReader *reader) {
    j_decompress_ptr jpeg = &reader->jpeg;
    size_t pixels = (size_t)jpeg->image_width * jpeg->image_height,
           size = reader->request->file.size;
    size_t bands = 1 + pixels / (PIXELS_FOR_A_BYTE * size), fitting = pixels / LEAST_PIXELS_A_BAND;
    bands = bands < fitting ? bands : fitting;
    bands = bands < reader->most_bands ? bands : reader->most_bands;
    reader->bands = bands && reader->reduction == 1 && !jpeg_has_multiple_scans(jpeg) ? bands : 1;
}

/* A reduction by up to 8 comes from a smaller inverse DCT, which also saves most of the work. */
static bool plan(JpegReader *reader) {
    j_decompress_ptr jpeg = &reader->jpeg;
    ImageRequest *request = reader->request;
    double most_pixels =
        jpeg->arith_code ? INFINITY : (double)request->file.size * MOST_PIXELS_A_BYTE;
    if (!image_accept_size(reader->job, request, jpeg->image_width, jpeg->image_height,
                           most_pixels))
        return false;
    uint32_t reduction = image_reduction(request);
    reader->reduction = reduction < DCTSIZE ? reduction : DCTSIZE;
    plan_bands(reader);
    jpeg->scale_denom = reader->reduction;
    if (jpeg->progressive_mode && reduction > 1 &&
        !jpeg_drop_fine_scans(reader->job, jpeg, request->file, &reader->coarse))
        return false;
    return image_allocate(reader->job, &request->image, reader->reduction, false);
}

static size_t band_start(const JpegReader *reader, size_t band) {
    size_t height = reader->request->image.height;
    return band == reader->bands ? height : band * height / reader->bands / BAND_STEP * BAND_STEP;
}

static bool read_band(JpegReader *reader) {
    j_decompress_ptr jpeg = &reader->jpeg;
    if (!charge_workspace(reader))
        return false;
    if (jpeg->out_color_space != JCS_CMYK)
        jpeg->out_color_space = JCS_EXT_RGBA;
    jpeg->scale_denom = reader->reduction;
    jpeg->scale_num = 1;
    jpeg->do_block_smoothing = !reader->coarse.data;
    jpeg_start_decompress(jpeg);
    for (size_t y = 0; y < band_start(reader, reader->band); y += BAND_STEP) {
        on_progress((j_common_ptr)jpeg);
        jpeg_skip_scanlines(jpeg, BAND_STEP);
    }
    read_rows(jpeg, &reader->request->image, band_start(reader, reader->band + 1));
    return true;
}

static bool try_step(JpegReader *reader, bool (*step)(JpegReader *)) {
    if (setjmp(reader->escape))
        return false;
    read_header(reader);
    return step(reader);
}

/* Takes one step with a decompressor of its own. */
static bool run_step(JpegReader *reader, bool (*step)(JpegReader *)) {
    reader->jpeg = (struct jpeg_decompress_struct){.err = jpeg_std_error(&reader->errors)};
    reader->errors.error_exit = on_error;
    reader->errors.emit_message = on_message;
    reader->progress.progress_monitor = on_progress;
    bool done = try_step(reader, step);
    jpeg_destroy_decompress(&reader->jpeg);
    job_refund(reader->job, reader->charged);
    while (reader->plane_count)
        job_free(reader->job, reader->planes[--reader->plane_count]);
    return done;
}

/* The last band reads the whole file, so it meets every flaw, and alone reports to the request. */
static void decode_band(void *context, size_t index, size_t worker) {
    (void)worker;
    JpegReader reader = *(const JpegReader *)context;
    ImageRequest copy = {.file = reader.request->file, .image = reader.request->image};
    reader.band = reader.bands - 1 - index;
    reader.request = index == 0 ? reader.request : &copy;
    run_step(&reader, read_band);
}

static bool decode(Job *job, ImageRequest *request, size_t workers) {
    JpegReader reader = {.job = job, .request = request, .most_bands = workers};
    bool decoded = run_step(&reader, plan) &&
                   (reader.bands == 1 ? run_step(&reader, read_band)
                                      : job_parallel(job, reader.bands, decode_band, &reader));
    job_free(job, reader.coarse.data);
    return decoded && !request->flaw.fault;
}

bool jpeg_decode(Job *job, ImageRequest *request) {
    return decode(job, request, 1);
}

bool jpeg_decode_on_pool(Job *job, ImageRequest *request) {
    return decode(job, request, job_workers(job));
}
