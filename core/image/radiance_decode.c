/* Radiance pictures (Ward, "Real Pixels", 1991), whose pixels are RGBE texels already. stb_image
 * would take them through floats at several times the cost, and never returns from a cut-off file.
 */
#include <stdio.h>
#include <stdlib.h>

#include "image/rgbe.h"
#include "image/row_sink.h"

enum {
    LONGEST_RUN = 127,
    MOST_PIXELS_A_BYTE = (LONGEST_RUN + 7) / 8, /* a run takes two bytes in each of four channels */
    LEAST_CODED_WIDTH = 8,
    MOST_CODED_WIDTH = 0x7fff,
};

typedef struct {
    ImageRequest *request;
    const uint8_t *at, *end;
} RadianceReader;

static bool refuse_damaged(const RadianceReader *reader, const char *reason) {
    return image_refuse(reader->request, FAULT_CONTENT, 0, "the Radiance picture is damaged: %s",
                        reason);
}

static bool has_bytes(const RadianceReader *reader, size_t count) {
    return count <= (size_t)(reader->end - reader->at) ||
           refuse_damaged(reader, "its data is cut off");
}

/* A long line is cut short. */
static bool read_line(RadianceReader *reader, char *line, size_t room) {
    const uint8_t *stop = memchr(reader->at, '\n', (size_t)(reader->end - reader->at));
    if (!stop)
        return refuse_damaged(reader, "its header is cut off");
    size_t size = (size_t)(stop - reader->at) < room ? (size_t)(stop - reader->at) : room - 1;
    memcpy(line, reader->at, size);
    line[size] = '\0';
    reader->at = stop + 1;
    return true;
}

static bool refuse_variant(const RadianceReader *reader) {
    return image_refuse(reader->request, FAULT_UNSUPPORTED, 0,
                        "only Radiance pictures in RGBE with rows from the top (-Y +X) are "
                        "supported; save it again, or as OpenEXR");
}

static bool read_header(RadianceReader *reader, Job *job) {
    char line[64] = "", *rest;
    do {
        if (!read_line(reader, line, sizeof line))
            return false;
        if (strstr(line, "FORMAT=32-bit_rle_xyze"))
            return refuse_variant(reader);
    } while (*line && *line != '\r');
    if (!read_line(reader, line, sizeof line))
        return false;
    if (strncmp(line, "-Y ", 3) != 0)
        return refuse_variant(reader);
    size_t height = strtoul(line + 3, &rest, 10);
    if (strncmp(rest, " +X ", 4) != 0)
        return refuse_variant(reader);
    return image_accept_size(job, reader->request, strtoul(rest + 4, NULL, 10), height,
                             (double)reader->request->file.size * MOST_PIXELS_A_BYTE);
}

/* One channel of a row, as runs and literals. */
static bool read_channel(RadianceReader *reader, uint8_t *out, size_t width) {
    while (width) {
        if (!has_bytes(reader, 2))
            return false;
        size_t code = *reader->at++, is_run = code > 128, count = is_run ? code - 128 : code;
        if (!count || count > width)
            return refuse_damaged(reader, "a run doesn't fit its row");
        if (!is_run && !has_bytes(reader, count))
            return false;
        const uint8_t *in = reader->at;
        for (size_t i = 0; i < count; i++, out += 4, in += !is_run)
            *out = *in;
        reader->at = in + is_run;
        width -= count;
    }
    return true;
}

static bool read_row(RadianceReader *reader, uint32_t *row, size_t width) {
    const uint8_t coded[] = {2, 2, (uint8_t)(width >> 8), (uint8_t)width};
    if (!has_bytes(reader, sizeof coded))
        return false;
    if (width < LEAST_CODED_WIDTH || width > MOST_CODED_WIDTH ||
        memcmp(reader->at, coded, sizeof coded) != 0) {
        if (!has_bytes(reader, 4 * width))
            return false;
        memcpy(row, reader->at, 4 * width);
        reader->at += 4 * width;
        return true;
    }
    reader->at += sizeof coded;
    for (int channel = 0; channel < 4; channel++)
        if (!read_channel(reader, (uint8_t *)row + channel, width))
            return false;
    return true;
}

static void clamp_exponents(uint32_t *row, size_t width) {
    for (size_t x = 0; x < width; x++) {
        if (row[x] >> 24 < RGBE_LEAST_EXPONENT)
            row[x] = 0;
        else if (row[x] >> 24 > RGBE_MOST_EXPONENT)
            row[x] = (row[x] & 0xffffff) | (uint32_t)RGBE_MOST_EXPONENT << 24;
    }
}

bool radiance_decode(Job *job, ImageRequest *request) {
    const uint8_t *start = (const uint8_t *)request->file.data;
    RadianceReader reader = {request, start, start + request->file.size};
    RowSink sink = {0};
    request->image.rgbe = true;
    bool going = read_header(&reader, job) && row_sink_begin(&sink, job, request, false);
    while (going && sink.y < sink.height && (going = read_row(&reader, sink.row, sink.width))) {
        clamp_exponents(sink.row, sink.width);
        going = row_sink_advance(&sink);
    }
    row_sink_end(&sink);
    return going;
}
