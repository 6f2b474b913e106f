#include "trace/environment.h"

#include "base/memory.h"
#include "trace/panorama.h"

/* A sun is what lies this near the brightest texel, in radians, and outshines the mean so many
 * times; if that is at least this share of all the light. */
static const double SUN_SEARCH_RADIUS = 0.08, SUN_CONTRAST = 20, LEAST_SUN_SHARE = 0.08;

/* The dim part is what stays below this multiple of the mean. */
static const float DIM_CEILING = 1.2f;

enum { PARTS_LEVEL = 2 }; /* at whose size the parts are measured */

static Color color_of(Quad light) {
    return (Color){light[0], light[1], light[2]};
}

static double mean_luminance(const Panorama *panorama) {
    double sum = 0;
    for (uint32_t y = 0; y < panorama->width / 2; y++) {
        Quad row = {0};
        for (uint32_t x = 0; x < panorama->width; x++)
            row += panorama->light[y * panorama->width + x];
        sum += quad_luminance(row) * environment_solid_angle(y, panorama->width);
    }
    return sum / (4 * M_PI);
}

static Quad excess_over(Quad light, float ceiling) {
    float luminance = quad_luminance(light);
    return luminance > ceiling ? light * (1 - ceiling / luminance) : quad_all(0);
}

static Vec3 brightest_direction(const Panorama *panorama) {
    const uint32_t width = ENVIRONMENT_WIDTH;
    uint32_t best = 0;
    float most = 0;
    for (uint32_t i = 0; i < width * width / 2; i++) {
        float luminance = quad_luminance(panorama->light[i]);
        best = luminance > most ? i : best;
        most = luminance > most ? luminance : most;
    }
    uint32_t row = best / width;
    return environment_direction(best % width, row, width);
}

typedef struct {
    Quad flux;
    Vec3 moment; /* the sum of its directions, each as long as its flux is bright */
} Sun;

static Sun gather_sun(const Panorama *panorama, Vec3 middle, float ceiling, bool remove) {
    Sun sun = {0};
    for (uint32_t y = 0, width = panorama->width; y < width / 2; y++) {
        for (uint32_t x = 0; x < width; x++) {
            Quad *light = &panorama->light[y * width + x];
            if (quad_luminance(*light) <= ceiling)
                continue;
            Vec3 direction = environment_direction(x, y, width);
            if (vec3_dot(direction, middle) < cos(SUN_SEARCH_RADIUS))
                continue;
            Quad excess = excess_over(*light, ceiling);
            Quad flux = excess * environment_solid_angle(y, width);
            sun.flux += flux;
            sun.moment = vec3_add(sun.moment, vec3_scale(direction, quad_luminance(flux)));
            *light -= remove ? excess : quad_all(0);
        }
    }
    return sun;
}

/* Over a disc of radius r, the mean cosine to the middle is 1 - r^2 / 4. */
static void take_sun(const Panorama *panorama, Environment *environment) {
    double mean = mean_luminance(panorama);
    Vec3 middle = brightest_direction(panorama);
    Sun sun = gather_sun(panorama, middle, (float)(SUN_CONTRAST * mean), false);
    double flux = quad_luminance(sun.flux);
    if (flux <= LEAST_SUN_SHARE * 4 * M_PI * mean)
        return;
    gather_sun(panorama, middle, (float)(SUN_CONTRAST * mean), true);
    environment->sun_direction = float3(vec3_unit(sun.moment));
    environment->sun_color = color_of(sun.flux / (float)M_PI);
    environment->sun_radius = (float)(2 * sqrt(fmax(1 - vec3_length(sun.moment) / flux, 0)));
}

/* The factors are each harmonic's squared norm, times the cosine lobe's share of its band. */
static void add_irradiance(Color terms[IRRADIANCE_TERMS], Vec3 d, Quad flux) {
    const double basis[] = {1,
                            2 * d.x,
                            2 * d.y,
                            2 * d.z,
                            15 / 4.0 * d.x * d.y,
                            15 / 4.0 * d.y * d.z,
                            15 / 4.0 * d.z * d.x,
                            15 / 16.0 * (d.x * d.x - d.y * d.y),
                            5 / 16.0 * (3 * d.z * d.z - 1)};
    for (int i = 0; i < IRRADIANCE_TERMS; i++)
        terms[i] = color_add(terms[i], color_of(flux * (float)(basis[i] / (4 * M_PI))));
}

static void project_parts(const Panorama *panorama, float ceiling, Environment *environment) {
    for (uint32_t y = 0, width = panorama->width; y < width / 2; y++) {
        float area = environment_solid_angle(y, width);
        for (uint32_t x = 0; x < width; x++) {
            Vec3 direction = environment_direction(x, y, width);
            Quad light = panorama->light[y * width + x], bright = excess_over(light, ceiling);
            add_irradiance(environment->irradiance[PART_DIM], direction, (light - bright) * area);
            add_irradiance(environment->irradiance[PART_BRIGHT], direction, bright * area);
        }
    }
}

static uint32_t even_bits(uint32_t number) {
    uint32_t kept = 0;
    for (int bit = 0; bit < 16; bit++)
        kept |= (number >> 2 * bit & 1) << bit;
    return kept;
}

/* Goes through the texels in Morton's order, and notes one each time that a share is full. */
static void spread_directions(const Panorama *panorama, float ceiling, Environment *environment) {
    double total = 4 * M_PI * color_luminance(environment->irradiance[PART_BRIGHT][0]), sum = 0;
    uint32_t count = 0, width = panorama->width;
    Float3 last = {{0, 1, 0}};
    for (uint32_t n = 0; n < width * width / 2; n++) {
        uint32_t x = even_bits(n), y = even_bits(n >> 1);
        sum += quad_luminance(excess_over(panorama->light[y * width + x], ceiling)) *
               environment_solid_angle(y, width);
        for (; count < BRIGHT_DIRECTIONS && (count + 0.5) * total < sum * BRIGHT_DIRECTIONS;
             count++)
            environment->bright_directions[count] = last =
                float3(environment_direction(x, y, width));
    }
    while (count < BRIGHT_DIRECTIONS)
        environment->bright_directions[count++] = last;
}

static bool shrink_to(Job *job, uint32_t width, Panorama *panorama) {
    if (panorama->width == width)
        return true;
    Panorama whole = *panorama;
    bool halved = panorama_halve(job, &whole, panorama);
    job_free(job, whole.light);
    return halved;
}

bool environment_build(Job *job, const Image *image, Environment *environment) {
    Panorama panorama;
    if (!panorama_from_image(job, image, ENVIRONMENT_WIDTH, &panorama))
        return false;
    memset(environment, 0, sizeof *environment);
    take_sun(&panorama, environment);
    uint32_t *texels = environment->texels;
    for (uint32_t level = 0; level < ENVIRONMENT_LEVELS; level++) {
        if (!shrink_to(job, environment_width(level), &panorama) ||
            !panorama_prefilter(job, &panorama, level / (ENVIRONMENT_LEVELS - 1.0), texels))
            return false;
        texels += panorama.width * panorama.width / 2;
        if (level == PARTS_LEVEL) {
            float ceiling = DIM_CEILING * (float)mean_luminance(&panorama);
            project_parts(&panorama, ceiling, environment);
            spread_directions(&panorama, ceiling, environment);
        }
    }
    job_free(job, panorama.light);
    return true;
}
