/* The photo look's ways of drawing light, each against its density by Pearson's test. */
#include "rig.h"

#include "image/rgbe.h"
#include "trace/emitters.h"
#include "trace/kernel/surface.h"
#include "trace/panorama.h"

enum { RINGS = 8, SECTORS = 8, CELLS = RINGS * SECTORS };

typedef struct {
    double found[CELLS], expected[CELLS];
} Histogram;

/* By the direction from the origin. */
static int cell_of(Vec3 way) {
    int ring = (int)fmin((vec3_unit(way).y + 1) / 2 * RINGS, RINGS - 1);
    return ring * SECTORS + (int)((atan2(way.z, way.x) / (2 * M_PI) + 1.03) * SECTORS) % SECTORS;
}

/* The statistic's mean is the count of cells, and its variance twice that. */
static void assert_fits(const Histogram *histogram, double draws) {
    double chi_square = 0, cells = 0, total = 0;
    for (int cell = 0; cell < CELLS; cell++) {
        double expected = histogram->expected[cell] * draws;
        total += histogram->expected[cell];
        cells += expected >= 5;
        chi_square += pow(histogram->found[cell] - expected, 2) / fmax(expected, 5);
    }
    assert_near(total, 1, 0.01);
    if (cells < 8 || chi_square > cells + 3 * sqrt(2 * cells))
        fail_msg("%g over %g cells", chi_square, cells);
}

typedef struct {
    Scene scene;
    View view;
    World world;
} Stage;

static void set_stage(Job *job, const char *text, Stage *stage) {
    stage->scene = must_load(job, UPLOAD(TEXT("a.scn", text)));
    stage->world = world_of(job, &stage->scene, 64);
    assert_true(view_plan(job, &stage->scene, &(Options){0}, &stage->view));
}

/* The density is that of one level of the environment, and by the cosine to `up` if it is given. */
static void check_sky(const Stage *stage, const LightTable *table, int level, const Vec3 *up) {
    const Image *image = &stage->world.prefiltered.levels[level];
    const Vec3 *rows = stage->view.lighting.to_environment;
    Affine turn = {.rows = {rows[0], rows[1], rows[2]}};
    Histogram histogram = {0};
    for (uint32_t y = 0; y < image->height; y++) {
        for (uint32_t x = 0; x < image->width; x++) {
            Vec3 way = affine_transposed(&turn, environment_direction(x, y, image->width));
            double excess =
                quad_luminance(rgbe_unpack(image->texels[y * image->width + x])) - table->threshold;
            histogram.expected[cell_of(way)] += fmax(excess, 0) * table->scale *
                                                (up ? fmax(vec3_dot(way, *up), 0) : 1) *
                                                environment_solid_angle(y, image->width);
        }
    }
    for (int i = 0; i < LIGHT_TABLE_SIZE; i++)
        histogram.found[cell_of(vec3_from_floats(table->points[i].place.at))]++;
    assert_fits(&histogram, LIGHT_TABLE_SIZE);
}

static void the_skys_tables_follow_their_densities(void **state) {
    Stage stage;
    LightTable sky = {0}, floor = {0};
    float irradiance;
    set_stage(*state, "photo\nsphere\n", &stage);
    assert_true(light_table_of_environment(*state, &stage.world, &stage.view.lighting, &sky));
    assert_true(light_table_of_floor(*state, &stage.world, &stage.view, &floor, &irradiance));
    check_sky(&stage, &sky, 0, NULL);
    check_sky(&stage, &floor, 2, &stage.view.floor.up);
}

/* Rays from the origin find each surface's density by solid angle, as paths do. */
static void expect_by_rays(Job *job, const World *world, const LightTable *table,
                           Histogram *histogram) {
    enum { RAYS = 1 << 16 };
    for (int first = 0; first < RAYS; first += LANES) {
        Ray ray;
        Hit hit = {0};
        Surface surface;
        for (int lane = 0; lane < LANES; lane++)
            set_ray(world, &ray, lane, vec3(0, 0, 0), vec3_on_sphere(first + lane, RAYS), INFINITY);
        trace_closest(job, world, &ray, 1, NULL, &hit);
        surface_at(world, &ray, &hit, ZERO, false, &surface);
        Lanes density = (luminance(surface.emission) - table->threshold) * table->scale *
                        hit.distance * hit.distance /
                        -dot(ray.direction, surface.si.geometric_normal);
        FOR_EACH_BIT (lane, bits_of(hit.found))
            histogram->expected[cell_of(vec3_on_sphere(first + lane, RAYS))] +=
                density[lane] * 4 * M_PI / RAYS;
    }
}

#define GLOWING "photo\nambient .2 .2 .2\nnewmtl a\nKe 9 5 1\nnewmtl b\nKe 1 2 3\nusemtl a\n"

static void emitters_follow_their_density(void **state) {
    static const char *const scenes[] = {
        GLOWING "sphere .3 .2 0 1\n",
        GLOWING "sphere\nrotate 30 1 2 3\nscale 2 .7 1\n",
        GLOWING "cube\nrotate 30 1 2 3\ntranslate .2 0 0\nscale 1 2 .5\n",
        GLOWING "tapered_cylinder .5\nscale 1 2 3\ntranslate 0 0 -.4\n",
        GLOWING "square\ntranslate 0 0 .6\nusemtl b\ntriangle -2 -1 -.5 3 -1 -.5 0 2 -1\n",
    };
    for (size_t n = 0; n < COUNT_OF(scenes); n++) {
        Stage stage;
        LightTable table = {0};
        Histogram histogram = {0};
        set_stage(*state, scenes[n], &stage);
        Render render = {.job = *state, .world = &stage.world, .view = &stage.view};
        assert_true(light_table_of_emitters(&render, &table));
        expect_by_rays(*state, &stage.world, &table, &histogram);
        Vec3 origin = world_point(&stage.world, vec3(0, 0, 0));
        for (int i = 0; i < LIGHT_TABLE_SIZE; i++)
            histogram
                .found[cell_of(vec3_sub(vec3_from_floats(table.points[i].place.at), origin))]++;
        assert_fits(&histogram, LIGHT_TABLE_SIZE);
    }
}

/* The lens is such a disc too. */
static void a_lamps_points_are_even_over_its_disc(void **state) {
    (void)state;
    Histogram histogram = {0};
    for (int first = 0; first < MAX_PHOTO_SAMPLES; first += LANES) {
        Ints key = sample_key(splat_int(3), splat_int(5), lane_numbers() + first);
        Vec disc = sample_cosine(sample_2d(key, 4)), point = {disc.x, ZERO, disc.y};
        for (int lane = 0; lane < LANES; lane++) {
            double area = dot(point, point)[lane], height = fmin(2 * area - 1, 1);
            Vec3 across = vec3_unit(vec3(point.x[lane], 0, point.z[lane]));
            histogram.found[cell_of(
                vec3_add(vec3_scale(across, sqrt(1 - height * height)), vec3(0, height, 0)))]++;
        }
    }
    for (int cell = 0; cell < CELLS; cell++)
        histogram.expected[cell] = 1.0 / CELLS;
    assert_fits(&histogram, MAX_PHOTO_SAMPLES);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        JOB_TEST(the_skys_tables_follow_their_densities),
        JOB_TEST(emitters_follow_their_density),
        cmocka_unit_test(a_lamps_points_are_even_over_its_disc),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
