#include "image/row_sink.h"

#include "image/rgbe.h"
#include "image/srgb.h"

enum {
    LINEAR_STEPS = 8192, /* the least power of two that tells all the dark levels apart */
    FULL_WEIGHT = 256,   /* a texel's weight is its alpha plus 1 */
};

struct Transfer {
    uint32_t linear[256];
    uint8_t level[LINEAR_STEPS + 1];
};

static void tabulate(Transfer *transfer) {
    for (int level = 0; level < 256; level++)
        transfer->linear[level] = (uint32_t)lrintf(srgb_decode((float)level / 255) * LINEAR_STEPS);
    for (uint32_t step = 0, level = 0; step <= LINEAR_STEPS; step++) {
        level += level < 255 && 2 * step > transfer->linear[level] + transfer->linear[level + 1];
        transfer->level[step] = (uint8_t)level;
    }
}

static void point_at_image(RowSink *sink) {
    const Image *image = sink->image;
    size_t start = (size_t)sink->y * image->width;
    sink->row = image->texels + start;
    sink->low_row = image->low_bytes ? image->low_bytes + start : NULL;
}

bool row_sink_begin(RowSink *sink, Job *job, ImageRequest *request, bool deep) {
    Image *image = &request->image;
    uint32_t reduction = image_reduction(request);
    *sink = (RowSink){.job = job, .image = image, .width = image->width, .height = image->height};
    bool srgb = reduction > 1 && request->srgb && !image->rgbe;
    if (!image_allocate(job, image, reduction, deep && !srgb))
        return false;
    if (reduction == 1) {
        point_at_image(sink);
        return true;
    }
    if (!(sink->sums = job_calloc(job, image->width, sizeof *sink->sums)) ||
        !(sink->starts = job_alloc(job, image->width + 1, sizeof *sink->starts)) ||
        !(sink->row = job_alloc(job, sink->width, (1 + deep) * sizeof *sink->row)) ||
        (srgb && !(sink->transfer = job_alloc(job, 1, sizeof *sink->transfer))))
        return false;
    sink->low_row = deep ? sink->row + sink->width : NULL;
    for (size_t x = 0; x <= image->width; x++)
        sink->starts[x] = (uint32_t)(x * sink->width / image->width);
    if (srgb)
        tabulate(sink->transfer);
    return true;
}

typedef int32_t Sums __attribute__((vector_size(16)));

static void add_bytes(const RowSink *sink, const uint32_t *row, float scale) {
    const uint64_t low_bytes = 0x000000ff000000ff;
    const uint32_t *texel = row;
    for (size_t x = 0, width = sink->image->width; x < width; x++) {
        uint64_t red_blue = 0, green_alpha = 0; /* 32 bits each */
        for (const uint32_t *end = row + sink->starts[x + 1]; texel < end; texel++) {
            uint64_t spread = *texel | (uint64_t)(*texel >> 16) << 32;
            red_blue += spread & low_bytes;
            green_alpha += spread >> 8 & low_bytes;
        }
        Sums sum = {(int32_t)red_blue, (int32_t)green_alpha, (int32_t)(red_blue >> 32),
                    (int32_t)(green_alpha >> 32)};
        sink->sums[x] += __builtin_convertvector(sum, Quad) * scale;
    }
}

static void add_opaque_colors(const RowSink *sink) {
    const uint32_t *linear = sink->transfer->linear, *texel = sink->row;
    for (size_t x = 0, width = sink->image->width; x < width; x++) {
        uint32_t red = 0, green = 0, blue = 0, count = sink->starts[x + 1] - sink->starts[x];
        for (const uint32_t *end = texel + count; texel < end; texel++) {
            red += linear[*texel & 255];
            green += linear[*texel >> 8 & 255];
            blue += linear[*texel >> 16 & 255];
        }
        Sums sum = {(int32_t)red, (int32_t)green, (int32_t)blue, (int32_t)count};
        sink->sums[x] += __builtin_convertvector(sum, Quad) * (float)FULL_WEIGHT;
    }
}

static void add_weighted_colors(const RowSink *sink) {
    const uint32_t *linear = sink->transfer->linear, *texel = sink->row;
    for (size_t x = 0, width = sink->image->width; x < width; x++) {
        Quad sum = sink->sums[x];
        for (const uint32_t *end = sink->row + sink->starts[x + 1]; texel < end; texel++) {
            Sums color = {(int32_t)linear[*texel & 255], (int32_t)linear[*texel >> 8 & 255],
                          (int32_t)linear[*texel >> 16 & 255], 1};
            sum += __builtin_convertvector(color, Quad) * (float)((*texel >> 24) + 1);
        }
        sink->sums[x] = sum;
    }
}

static void add_light(const RowSink *sink) {
    for (size_t x = 0; x < sink->image->width; x++)
        for (size_t at = sink->starts[x]; at < sink->starts[x + 1]; at++)
            sink->sums[x] += rgbe_unpack(sink->row[at]);
}

static void add_row(const RowSink *sink, bool opaque) {
    if (sink->image->rgbe) {
        add_light(sink);
    } else if (sink->transfer) {
        (opaque ? add_opaque_colors : add_weighted_colors)(sink);
    } else if (sink->low_row) {
        add_bytes(sink, sink->row, 256);
        add_bytes(sink, sink->low_row, 1);
    } else {
        add_bytes(sink, sink->row, 1);
    }
}

static Sums rounded(Quad values) {
    return __builtin_convertvector(values + 0.5f, Sums);
}

static uint32_t packed(Sums bytes) {
    return (uint32_t)bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 |
           (uint32_t)bytes[3] << 24;
}

/* The last lane holds the mean weight. */
static uint32_t color_of(const Transfer *transfer, Quad mean) {
    Sums steps = rounded(quad_min(mean / mean[3], quad_all(LINEAR_STEPS)));
    return packed((Sums){transfer->level[steps[0]], transfer->level[steps[1]],
                         transfer->level[steps[2]], (int32_t)(mean[3] - 0.5f)});
}

static void emit_row(RowSink *sink) {
    const Image *image = sink->image;
    size_t start = (size_t)sink->out_y++ * image->width;
    uint32_t *out = image->texels + start;
    for (size_t x = 0, width = image->width; x < width; x++) {
        uint32_t count = (sink->starts[x + 1] - sink->starts[x]) * sink->rows_summed;
        Quad mean = sink->sums[x] / (float)count;
        if (image->rgbe) {
            out[x] = rgbe_pack(mean);
        } else if (sink->transfer) {
            out[x] = color_of(sink->transfer, mean);
        } else if (image->low_bytes) {
            Sums levels = rounded(quad_min(mean, quad_all(UINT16_MAX)));
            out[x] = packed(levels >> 8);
            image->low_bytes[start + x] = packed(levels & 255);
        } else {
            out[x] = packed(rounded(mean));
        }
    }
    memset(sink->sums, 0, image->width * sizeof *sink->sums);
    sink->rows_summed = 0;
}

bool row_sink_advance(RowSink *sink) {
    Image *image = sink->image;
    bool opaque = image->rgbe || texels_are_opaque(sink->row, sink->width);
    image->has_alpha |= !opaque;
    sink->y++;
    if (!sink->sums) {
        point_at_image(sink);
    } else {
        add_row(sink, opaque);
        sink->rows_summed++;
        if (sink->y == (size_t)(sink->out_y + 1) * sink->height / image->height)
            emit_row(sink);
    }
    return job_continues(sink->job);
}

void row_sink_end(RowSink *sink) {
    if (!sink->sums)
        return;
    job_free(sink->job, sink->sums);
    job_free(sink->job, sink->starts);
    job_free(sink->job, sink->row);
    job_free(sink->job, sink->transfer);
}

bool image_reduce(Job *job, ImageRequest *request) {
    if (image_reduction(request) == 1)
        return true;
    Image whole = request->image;
    RowSink sink;
    bool going = row_sink_begin(&sink, job, request, whole.low_bytes != NULL);
    for (size_t y = 0; going && y < whole.height; y++) {
        memcpy(sink.row, whole.texels + y * whole.width, whole.width * sizeof *sink.row);
        if (sink.low_row && whole.low_bytes)
            memcpy(sink.low_row, whole.low_bytes + y * whole.width, whole.width * sizeof *sink.row);
        going = row_sink_advance(&sink);
    }
    row_sink_end(&sink);
    job_free(job, whole.texels);
    job_free(job, whole.low_bytes);
    return going;
}
