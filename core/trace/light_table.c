#include "trace/light_table.h"

#include "image/rgbe.h"
#include "trace/panorama.h"

/* The environment is sampled where it outshines this share of its mean... */
static const float SKY_THRESHOLD = 0.75f;

/* ...unless less than this share of its light is that bright. */
static const double LEAST_BRIGHT_SHARE = 0.05;

/* Keeps a shadow on the floor where nothing shines on it from above. */
static const float LEAST_AMBIENT = 1e-6f;

double light_table_deal(const float *weights, size_t count, uint32_t chosen[LIGHT_TABLE_SIZE]) {
    double total = 0, sum = 0;
    for (size_t i = 0; i < count; i++)
        total += weights[i];
    double share = total / LIGHT_TABLE_SIZE, next = jitter(0) * share;
    for (uint32_t i = 0, dealt = 0; i < count; i++)
        for (sum += weights[i]; dealt < LIGHT_TABLE_SIZE && next < sum;) {
            chosen[dealt++] = i;
            next = (dealt + jitter(dealt)) * share;
        }
    return total;
}

static float strength_of(const Lighting *lighting) {
    return lighting->by_environment ? lighting->strength : 0;
}

static float mean_of_environment(const World *world, const Lighting *lighting) {
    const Environment *environment = world->environment;
    Color mean =
        color_add(environment->irradiance[PART_DIM][0], environment->irradiance[PART_BRIGHT][0]);
    return color_luminance(mean) * strength_of(lighting);
}

float light_around(const World *world, const Lighting *lighting) {
    return mean_of_environment(world, lighting) + color_luminance(lighting->ambient);
}

/* One level of the environment, and what its texels count for. */
typedef struct {
    const Image *image;
    const Lighting *lighting;
    float threshold;
    const Vec3 *up; /* if set, they count by their cosine to it */
} Sky;

static Quad radiance_at(const Sky *sky, uint32_t x, uint32_t y) {
    return rgbe_unpack(sky->image->texels[y * sky->image->width + x]) * strength_of(sky->lighting);
}

static Vec3 direction_at(const Sky *sky, double x, double y) {
    const Vec3 *rows = sky->lighting->to_environment;
    return affine_transposed(&(Affine){.rows = {rows[0], rows[1], rows[2]}},
                             environment_direction(x, y, sky->image->width));
}

/* In Morton's order. */
static void weigh_texels(const Sky *sky, float *weights) {
    uint32_t width = sky->image->width;
    float areas[ENVIRONMENT_WIDTH / 2] = {0};
    for (uint32_t y = 0; y < width / 2; y++)
        areas[y] = environment_solid_angle(y, width);
    for (uint32_t n = 0; n < width * width / 2; n++) {
        uint32_t x = morton_coordinate(n), y = morton_coordinate(n >> 1);
        float weight = (quad_luminance(radiance_at(sky, x, y)) - sky->threshold) * areas[y];
        if (sky->up)
            weight *= (float)vec3_dot(direction_at(sky, x, y), *sky->up);
        weights[n] = weight > 0 ? weight : 0;
    }
}

/* Leaves the table empty unless the weights sum to more than `least`. */
static bool tabulate(Job *job, const Sky *sky, double least, LightTable *table) {
    size_t count = (size_t)sky->image->width * sky->image->height;
    float *weights = job_alloc(job, count, sizeof *weights);
    if (!weights)
        return false;
    uint32_t chosen[LIGHT_TABLE_SIZE] = {0};
    weigh_texels(sky, weights);
    double total = light_table_deal(weights, count, chosen);
    job_free(job, weights);
    if (total <= least)
        return true;
    *table = (LightTable){job_alloc(job, LIGHT_TABLE_SIZE, sizeof(LightPoint)), sky->threshold,
                          .scale = (float)(1 / total)};
    for (uint32_t i = 0; table->points && i < LIGHT_TABLE_SIZE; i++) {
        uint32_t x = morton_coordinate(chosen[i]), y = morton_coordinate(chosen[i] >> 1);
        Quad light = radiance_at(sky, x, y);
        Vec3 way = direction_at(sky, x - 0.5 + jitter(i + LIGHT_TABLE_SIZE),
                                y - 0.5 + jitter(i + 2 * LIGHT_TABLE_SIZE));
        table->points[i] =
            (LightPoint){.place = float3(way), .radiance = {light[0], light[1], light[2]}};
    }
    return table->points != NULL;
}

bool light_table_of_environment(Job *job, const World *world, const Lighting *lighting,
                                LightTable *table) {
    float mean = mean_of_environment(world, lighting);
    Sky sky = {&world->prefiltered.levels[0], lighting, SKY_THRESHOLD * mean, NULL};
    return mean < 1e-20f || tabulate(job, &sky, LEAST_BRIGHT_SHARE * 4 * M_PI * mean, table);
}

bool light_table_of_floor(Job *job, const World *world, const View *view, LightTable *table,
                          float *irradiance) {
    float ambient = color_luminance(view->lighting.ambient) + LEAST_AMBIENT;
    Sky sky = {&world->prefiltered.levels[2], &view->lighting, -ambient, &view->floor.up};
    if (!tabulate(job, &sky, 0, table))
        return false;
    *irradiance = (float)M_1_PI / table->scale;
    return true;
}
