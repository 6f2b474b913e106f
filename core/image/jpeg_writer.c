/* Baseline JPEG, row by row. Alpha is laid over white. */
#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>

#include "base/list.h"
#include "image/encoder.h"

enum {
    SIGNATURE_MARKER = JPEG_APP0 + 15, /* an editor would keep a comment, but drops this */
    FULL_CHROMA_QUALITY = 90,
    OUTPUT_STEP = 16 << 10,
    WORKSPACE_BYTES = 64 << 10,
    WORKSPACE_BYTES_A_COLUMN = 64,
};

typedef struct {
    Encoder encoder;
    Job *job;
    bool alpha;
    uint8_t *row;
    LIST(uint8_t) file;
    size_t charged; /* for libjpeg's own memory */
    jmp_buf escape;
    struct jpeg_compress_struct jpeg;
    struct jpeg_error_mgr errors;
    struct jpeg_destination_mgr destination;
} JpegWriter;

static void on_error(j_common_ptr jpeg) {
    JpegWriter *writer = jpeg->client_data;
    char message[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, message);
    job_fail(writer->job, FAULT_LIMIT, NOWHERE, "the JPEG can't be written: %s", message);
    longjmp(writer->escape, 1);
}

static boolean extend_output(j_compress_ptr jpeg) {
    JpegWriter *writer = jpeg->client_data;
    if (!list_reserve(writer->job, &writer->file, OUTPUT_STEP))
        longjmp(writer->escape, 1);
    jpeg->dest->next_output_byte = writer->file.items + writer->file.count;
    jpeg->dest->free_in_buffer = OUTPUT_STEP;
    writer->file.count += OUTPUT_STEP;
    return TRUE;
}

static void begin_output(j_compress_ptr jpeg) {
    extend_output(jpeg);
}

static void end_output(j_compress_ptr jpeg) {
    ((JpegWriter *)jpeg->client_data)->file.count -= jpeg->dest->free_in_buffer;
}

static bool start(JpegWriter *writer, const Encoding *encoding) {
    if (setjmp(writer->escape))
        return false;
    j_compress_ptr jpeg = &writer->jpeg;
    jpeg->err = jpeg_std_error(&writer->errors);
    jpeg->client_data = writer;
    writer->errors.error_exit = on_error;
    jpeg_create_compress(jpeg);
    writer->destination = (struct jpeg_destination_mgr){.init_destination = begin_output,
                                                        .empty_output_buffer = extend_output,
                                                        .term_destination = end_output};
    jpeg->dest = &writer->destination;
    jpeg->image_width = encoding->width;
    jpeg->image_height = encoding->height;
    jpeg->input_components = 3;
    jpeg->in_color_space = JCS_RGB;
    jpeg_set_defaults(jpeg);
    jpeg_set_quality(jpeg, (int)encoding->quality, TRUE);
    if (encoding->quality >= FULL_CHROMA_QUALITY)
        jpeg->comp_info->h_samp_factor = jpeg->comp_info->v_samp_factor = 1;
    jpeg_start_compress(jpeg, TRUE);
    jpeg_write_marker(jpeg, SIGNATURE_MARKER, (const JOCTET *)PICTURE_SIGNATURE.data,
                      PICTURE_SIGNATURE.size);
    return true;
}

static void write_row(JpegWriter *writer, const uint8_t *pixels) {
    JSAMPROW row = writer->alpha ? writer->row : (JSAMPROW)pixels;
    for (size_t x = 0; writer->alpha && x < writer->jpeg.image_width; x++, pixels += 4)
        for (size_t i = 0; i < 3; i++)
            row[3 * x + i] = (uint8_t)(255 - ((255 - pixels[i]) * pixels[3] + 127) / 255);
    jpeg_write_scanlines(&writer->jpeg, &row, 1);
}

static bool add_rows(Encoder *encoder, const uint8_t *pixels, size_t stride, uint32_t rows) {
    JpegWriter *writer = (JpegWriter *)encoder;
    if (setjmp(writer->escape))
        return false;
    for (uint32_t y = 0; y < rows && job_continues(writer->job); y++)
        write_row(writer, pixels + y * stride);
    return job_continues(writer->job);
}

static bool finish(JpegWriter *writer) {
    if (setjmp(writer->escape))
        return false;
    jpeg_finish_compress(&writer->jpeg);
    return true;
}

static bool end(Encoder *encoder, Bytes *file) {
    JpegWriter *writer = (JpegWriter *)encoder;
    Job *job = writer->job;
    bool done = job_continues(job) && finish(writer);
    *file = (Bytes){(const char *)writer->file.items, writer->file.count};
    jpeg_destroy_compress(&writer->jpeg);
    job_refund(job, writer->charged);
    job_free(job, writer->row);
    job_free(job, writer);
    return done;
}

Encoder *jpeg_writer_begin(Job *job, Encoding encoding) {
    size_t workspace = WORKSPACE_BYTES + (size_t)WORKSPACE_BYTES_A_COLUMN * encoding.width;
    JpegWriter *writer = job_alloc(job, 1, sizeof *writer);
    uint8_t *row = job_alloc(job, encoding.width, 3);
    if (!writer || !row || !job_charge(job, workspace))
        return NULL;
    *writer = (JpegWriter){{add_rows, end}, job, encoding.alpha, row, .charged = workspace};
    if (start(writer, &encoding))
        return &writer->encoder;
    end(&writer->encoder, &(Bytes){0});
    return NULL;
}
