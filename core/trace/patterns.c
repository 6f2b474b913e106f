#include "trace/patterns.h"

/* The tangent of the angle from the key light's middle to its rim. */
static const double KEY_RADIUS = 0.22;

static const double GOLDEN = 0.6180339887498949;

static uint32_t scrambled_reversal(uint32_t index) {
    uint32_t reversed = 0;
    for (int bit = 0; bit < 8; bit++)
        reversed |= (index >> bit & 1) << (7 - bit);
    return reversed ^ 0x55;
}

/* A Hammersley set, moved to the middles of its rows and columns. Every sample has a row and a
 * column to itself; one sample is the pixel's centre, and four are the rotated grid. */
void sample_pattern_fill(SamplePattern *pattern, uint32_t count) {
    pattern->count = count;
    for (uint32_t i = 0; count && i < count + MAX_LANES; i++) {
        uint32_t column = i % count, key = scrambled_reversal(column), row = 0;
        for (uint32_t other = 0; other < count; other++)
            row += scrambled_reversal(other) < key;
        pattern->x[i] = ((float)column + 0.5f) / (float)count;
        pattern->y[i] = ((float)row + 0.5f) / (float)count;
    }
}

static void set_direction(float directions[3][PROBE_RAYS], int ray, Vec3 direction) {
    for (int axis = 0; axis < 3; axis++)
        directions[axis][ray] = (float)direction.at[axis];
}

/* The patterns deal out the points of one sunflower spiral, so that each covers the disc coarsely
 * and all together cover it finely. Rays to the sky differ in length, so that an occluder's
 * weight fades with its distance although no ray measures that. */
void probe_patterns_fill(ProbePattern patterns[PROBE_PATTERNS], Vec3 key, double reach) {
    Vec3 across = vec3_unit(vec3_cross(key, fabs(key.x) < 0.5 ? vec3(1, 0, 0) : vec3(0, 1, 0)));
    Affine key_axes = {.rows = {across, vec3_cross(key, across), key}};
    for (int i = 0; i < PROBE_PATTERNS; i++) {
        for (int ray = 0; ray < PROBE_RAYS; ray++) {
            int ring = ray * PROBE_PATTERNS + (i * 4 + ray * 2 + 4) % PROBE_PATTERNS;
            double area = (ring + 0.5) / (PROBE_PATTERNS * PROBE_RAYS);
            double angle = 2 * M_PI * (ray * GOLDEN + (double)i / PROBE_PATTERNS);
            double x = sqrt(area) * cos(angle), y = sqrt(area) * sin(angle);
            double share = fmod(ray * (M_SQRT2 - 1) + i * GOLDEN, 1);
            set_direction(patterns[i].sky, ray, vec3(x, y, sqrt(1 - area)));
            patterns[i].reach[ray] = (float)(reach * (0.25 + 0.75 * share));
            Vec3 on_disc = vec3_unit(vec3(x * KEY_RADIUS, y * KEY_RADIUS, 1));
            set_direction(patterns[i].key, ray, affine_transposed(&key_axes, on_disc));
        }
    }
}
