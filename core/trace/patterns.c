#include "trace/patterns.h"

/* The tangent of the angle from the key light's middle to its rim. */
static const double KEY_RADIUS = 0.22;

static const double GOLDEN = 0.6180339887498949;

/* The share of a turn between neighbouring points of the spiral. */
static const double PATCH_TURN = 0.146;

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

/* Each ray of a pattern has a patch of a sunflower spiral to itself. The pattern's number moves it
 * within the patch: by thirds for its two low ternary digits, and by ninths for the others. Rays to
 * the sky differ in length, so that an occluder's weight fades with its distance. */
static void fill_pattern(ProbePattern *pattern, int number, const Affine *key_axes, double t_max) {
    int digits[] = {number % 3, number / 3 % 3, number / 9 % 3, number / 27};
    for (int ray = 0; ray < PROBE_RAYS; ray++) {
        int a = (digits[0] + ray) % 3, b = (digits[1] + ray / 3) % 3;
        int c = (digits[2] + a + ray / 2) % 3, d = (digits[3] + b + ray / 5) % 3;
        double area = (ray + (a * 3 + b + (c * 3 + d + 0.5) / 9) / 9) / PROBE_RAYS;
        double turn = ray * GOLDEN + (b * 3 + (a + b) % 3 + (d * 3 + c) / 9.0) / 9 * PATCH_TURN;
        double x = sqrt(area) * cos(2 * M_PI * turn), y = sqrt(area) * sin(2 * M_PI * turn);
        double share = fmod(ray * (M_SQRT2 - 1) + ((a + b) % 3 * 3 + a + (c + d * 3) / 9.0) / 9, 1);
        set_direction(pattern->sky, ray, vec3(x, y, sqrt(1 - area)));
        pattern->t_max[ray] = (float)(t_max * (0.15 + 0.85 * share));
        Vec3 on_disc = vec3_unit(vec3(x * KEY_RADIUS, y * KEY_RADIUS, 1));
        set_direction(pattern->key, ray, affine_transposed(key_axes, on_disc));
    }
}

void probe_patterns_fill(ProbePattern patterns[PROBE_PATTERNS], Vec3 key, double t_max) {
    Vec3 across = vec3_unit(vec3_cross(key, fabs(key.x) < 0.5 ? vec3(1, 0, 0) : vec3(0, 1, 0)));
    Affine key_axes = {.rows = {across, vec3_cross(key, across), key}};
    for (int number = 0; number < PROBE_PATTERNS; number++)
        fill_pattern(&patterns[number], number, &key_axes, t_max);
}
