#include "trace/panorama.h"

#include "base/memory.h"
#include "base/pool.h"
#include "image/rgbe.h"
#include "image/srgb.h"
#include "trace/environment.h"

/* A lobe is cut off at this many times its alpha, which keeps about 95% of it. */
static const double LOBE_RADIUS = 9;

typedef struct {
    const Image *image;
    const Panorama *panorama;
    float linear[256];
} Resampling;

static Quad light_of(const Resampling *work, uint32_t texel) {
    if (work->image->rgbe)
        return rgbe_unpack(texel);
    return (Quad){work->linear[texel & 255], work->linear[texel >> 8 & 255],
                  work->linear[texel >> 16 & 255]};
}

/* How much of the cell from `index` to `index` + 1 lies between `from` and `to`. */
static float overlap(uint32_t index, float from, float to) {
    return (to < (float)index + 1 ? to : (float)index + 1) -
           (from > (float)index ? from : (float)index);
}

static void add_row(const Resampling *work, uint32_t row, float weight, Quad *sums) {
    const Image *image = work->image;
    const uint32_t *texels = image->texels + (size_t)row * image->width;
    float step = (float)image->width / (float)work->panorama->width;
    for (uint32_t x = 0; x < work->panorama->width; x++) {
        float from = (float)x * step, to = from + step;
        for (uint32_t i = (uint32_t)from; (float)i < to && i < image->width; i++)
            sums[x] += light_of(work, texels[i]) * (overlap(i, from, to) * weight / step);
    }
}

static void resample_row(void *context, size_t y, size_t worker) {
    (void)worker;
    const Resampling *work = context;
    uint32_t width = work->panorama->width;
    float step = 2 * (float)work->image->height / (float)width;
    float from = (float)y * step, to = from + step;
    Quad *sums = memset(work->panorama->light + y * width, 0, width * sizeof *sums);
    for (uint32_t row = (uint32_t)from; (float)row < to && row < work->image->height; row++)
        add_row(work, row, overlap(row, from, to) / step, sums);
}

static bool panorama_new(Job *job, uint32_t width, Panorama *panorama) {
    *panorama = (Panorama){job_alloc(job, (size_t)width * width / 2, sizeof(Quad)), width};
    return panorama->light != NULL;
}

bool panorama_from_image(Job *job, const Image *image, uint32_t width, Panorama *panorama) {
    Resampling work = {image, panorama, {0}};
    for (int byte = 0; byte < 256; byte++)
        work.linear[byte] = srgb_decode((float)byte / 255);
    return panorama_new(job, width, panorama) && job_parallel(job, width / 2, resample_row, &work);
}

bool panorama_halve(Job *job, const Panorama *whole, Panorama *half) {
    if (!panorama_new(job, whole->width / 2, half))
        return false;
    for (uint32_t y = 0; y < half->width / 2; y++) {
        const Quad *upper = whole->light + 2 * y * whole->width, *lower = upper + whole->width;
        float above = environment_solid_angle(2 * y, whole->width);
        float share = above / (above + environment_solid_angle(2 * y + 1, whole->width));
        for (uint32_t x = 0; x < half->width; x++)
            half->light[y * half->width + x] =
                (upper[2 * x] + upper[2 * x + 1]) * (share / 2) +
                (lower[2 * x] + lower[2 * x + 1]) * ((1 - share) / 2);
    }
    return true;
}

typedef struct {
    const Panorama *panorama;
    double alpha, least_cosine;
    uint32_t *texels;
    double cosines[ENVIRONMENT_WIDTH]; /* of the angle around, between texels so far apart */
} Prefiltering;

/* D(h) cos(theta), but for a factor, where h lies halfway along the angle theta. */
static double lobe_at(double cosine, double alpha) {
    double spread = (1 - cosine) + alpha * alpha * (1 + cosine);
    return cosine / (spread * spread);
}

/* A weight depends only on the two rows and on how far apart the columns are, so each serves a
 * whole row. Returns the sum of the weights. */
static float add_neighbours(const Prefiltering *work, uint32_t y, uint32_t row, Quad *sums) {
    uint32_t width = work->panorama->width;
    double own = 2 * M_PI * (y + 0.5) / width, other = 2 * M_PI * (row + 0.5) / width;
    double along = cos(own) * cos(other), across = sin(own) * sin(other);
    if (along + across <= work->least_cosine)
        return 0;
    Quad twice[2 * ENVIRONMENT_WIDTH];
    for (uint32_t x = 0; x < width; x++)
        twice[x] = twice[width + x] = work->panorama->light[row * width + x];
    float total = 0, area = environment_solid_angle(row, width);
    for (uint32_t apart = 0; apart < width / 2; apart++) {
        double cosine = along + across * work->cosines[apart];
        if (cosine <= work->least_cosine)
            break;
        float weight = (float)lobe_at(cosine, work->alpha) * area * (apart ? 1 : 0.5f);
        for (uint32_t x = 0; x < width; x++)
            sums[x] += (twice[x + apart] + twice[x + width - apart]) * weight;
        total += 2 * weight;
    }
    return total;
}

static void prefilter_row(void *context, size_t y, size_t worker) {
    (void)worker;
    const Prefiltering *work = context;
    uint32_t width = work->panorama->width;
    Quad sums[ENVIRONMENT_WIDTH] = {0};
    float total = 0;
    for (uint32_t row = 0; work->alpha > 0 && row < width / 2; row++)
        total += add_neighbours(work, (uint32_t)y, row, sums);
    for (uint32_t x = 0; x < width; x++)
        work->texels[y * width + x] =
            rgbe_pack(total > 0 ? sums[x] / total : work->panorama->light[y * width + x]);
}

bool panorama_prefilter(Job *job, const Panorama *panorama, double roughness, uint32_t *texels) {
    double alpha = roughness * roughness;
    Prefiltering work = {panorama, alpha, cos(fmin(LOBE_RADIUS * alpha, M_PI / 2)), NULL, {0}};
    work.texels = texels;
    for (uint32_t apart = 0; apart < panorama->width / 2; apart++)
        work.cosines[apart] = cos(2 * M_PI * apart / panorama->width);
    return job_parallel(job, panorama->width / 2, prefilter_row, &work);
}
