/* The metallic-roughness model against the laws that it must keep. */
#include "../unit.h"

#include "trace/kernel/bsdf.h"
#include "trace/kernel/thin_film.h"

typedef struct {
    const char *name;
    float roughness, metallic, clearcoat, sheen, anisotropy, film, transmission, eta;
    float least, most; /* its albedo in white, from every view */
} Recipe;

static const Recipe RECIPES[] = {
    {"matte", .roughness = 1, .least = 0.99f, .most = 1.01f},
    {"plastic", .roughness = 0.3f, .least = 0.99f, .most = 1.01f},
    {"polished metal", .roughness = 0.2f, .metallic = 1, .least = 0.99f, .most = 1.01f},
    {"rough metal", .roughness = 0.9f, .metallic = 1, .least = 0.99f, .most = 1.01f},
    {"half metal", .roughness = 0.6f, .metallic = 0.5f, .least = 0.99f, .most = 1.01f},
    {"coated", .roughness = 0.5f, .clearcoat = 1, .least = 0.95f, .most = 1.01f},
    {"velvet", .roughness = 0.8f, .sheen = 1, .least = 0.8f, .most = 1.01f},
    {"brushed", .roughness = 0.3f, .metallic = 1, .anisotropy = 0.7f, .least = 0.88f,
     .most = 1.06f},
    {"soapy", .roughness = 0.3f, .film = 1, .least = 0.85f, .most = 1.02f},
    {"pane", .roughness = 0.2f, .transmission = 1, .least = 0.99f, .most = 1.01f},
    {"into glass", .roughness = 0.2f, .transmission = 1, .eta = 1.5f, .least = 0.99f,
     .most = 1.01f},
    {"out of glass", .roughness = 0.15f, .transmission = 1, .eta = 1 / 1.5f, .least = 0.97f,
     .most = 1.01f},
};

static const float VIEWS[] = {1, 0.8f, 0.5f, 0.2f};

static Bsdf bsdf_for(const Recipe *recipe, Rgb color, Vec wo) {
    Bsdf bsdf = {.model = REFLECTION_METALLIC_ROUGHNESS};
    bsdf.pbr = (PbrBsdf){
        .normal = vec_xyz(0, 0, 1),
        .color = color,
        .specular_color = vec_of(ONE),
        .tint = color,
        .metallic = splat(recipe->metallic),
        .roughness = splat(recipe->roughness),
        .specular = ONE,
        .transmission = splat(recipe->transmission),
        .eta = splat(recipe->eta ? recipe->eta : 1.5f),
        .volume = recipe->eta ? ALL_LANES : NO_LANES,
        .layers = (recipe->clearcoat ? LAYER_CLEARCOAT : 0) | (recipe->sheen ? LAYER_SHEEN : 0) |
                  (recipe->anisotropy ? LAYER_ANISOTROPY : 0) | (recipe->film ? LAYER_FILM : 0),
        .clearcoat = {splat(recipe->clearcoat), splat(0.3f), vec_xyz(0, 0, 1)},
        .sheen = {vec_of(splat(recipe->sheen)), splat(0.5f)},
        .anisotropy = {splat(recipe->anisotropy), vec_xyz(0.6f, 0.8f, 0)},
        .film = {splat(recipe->film), splat(1.3f), splat(350)}};
    pbr_prepare(&bsdf.pbr, wo, MIN_ALPHA);
    return bsdf;
}

static Ints keys_from(int first) {
    Ints number = lane_numbers() + first;
    return sample_key(number >> 12, splat_int(0), number & 4095);
}

static BsdfSample draw(const Bsdf *bsdf, Vec wo, Side side, int first) {
    return bsdf_sample(bsdf, wo, side, sample_2d(keys_from(first), 1).x,
                       sample_2d(keys_from(first), 0));
}

static double sampled_albedo(const Bsdf *bsdf, Vec wo) {
    enum { SAMPLES = 1 << 14 };
    double sum = 0;
    for (int first = 0; first < SAMPLES; first += LANES) {
        for (Side side = SIDE_REFLECTION; side <= SIDE_TRANSMISSION; side++) {
            BsdfSample sample = draw(bsdf, wo, side, first);
            FOR_EACH_BIT (lane, bits_of(sample.lanes))
                sum += sample.weight.y[lane];
        }
    }
    return sum / SAMPLES;
}

static void white_neither_loses_nor_makes_light_in_a_furnace(void **state) {
    (void)state;
    for (const Recipe *recipe = RECIPES; recipe < RECIPES + COUNT_OF(RECIPES); recipe++) {
        for (size_t view = 0; view < COUNT_OF(VIEWS); view++) {
            Vec wo = on_sphere(splat(0.1f), splat(VIEWS[view]));
            Bsdf bsdf = bsdf_for(recipe, vec_of(ONE), wo);
            double albedo = sampled_albedo(&bsdf, wo);
            if (albedo < recipe->least || albedo > recipe->most)
                fail_msg("%s at a cosine of %g: %g", recipe->name, VIEWS[view], albedo);
        }
    }
}

/* So the studio, which lights by the albedos, agrees with the photo look, which samples. */
static void the_tabled_albedos_are_those_of_the_lobes(void **state) {
    (void)state;
    for (const Recipe *recipe = RECIPES; recipe < RECIPES + COUNT_OF(RECIPES); recipe++) {
        for (size_t view = 0; view < COUNT_OF(VIEWS); view++) {
            Vec wo = on_sphere(splat(0.1f), splat(VIEWS[view]));
            Bsdf bsdf = bsdf_for(recipe, vec_xyz(0.9f, 0.5f, 0.1f), wo);
            const LobeAlbedos *lobes = &bsdf.pbr.albedo;
            double tabled = pbr_matte_albedo(&bsdf.pbr).y[0] + lobes->specular.y[0] +
                            lobes->transmitted.y[0] + lobes->clearcoat[0];
            double sampled = sampled_albedo(&bsdf, wo);
            if (fabs(tabled - sampled) > (recipe->most - recipe->least) / 2)
                fail_msg("%s at a cosine of %g: %g, not %g", recipe->name, VIEWS[view], tabled,
                         sampled);
        }
    }
}

static Lanes value_between(const Recipe *recipe, Vec wo, Vec wi) {
    Bsdf bsdf = bsdf_for(recipe, vec_xyz(0.9f, 0.5f, 0.1f), wo);
    Reflectance value = bsdf_evaluate(&bsdf, wo, wi);
    return luminance(vec_add(value.diffuse, value.specular)) / wi.z;
}

static void light_and_viewer_can_change_places(void **state) {
    (void)state;
    for (const Recipe *recipe = RECIPES; recipe < RECIPES + COUNT_OF(RECIPES); recipe++) {
        for (int first = 0; first < 256; first += LANES) {
            Point2 u = sample_2d(keys_from(first), 2), v = sample_2d(keys_from(first), 3);
            Vec a = on_sphere(u.x, mix(splat(0.03f), ONE, u.y)),
                b = on_sphere(v.x, mix(splat(0.03f), ONE, v.y));
            Lanes there = value_between(recipe, a, b), back = value_between(recipe, b, a);
            if (any(~at_most(absolute(there - back), there * 1e-3f + 1e-6f)))
                fail_msg("%s", recipe->name);
        }
    }
}

enum { RINGS = 8, SECTORS = 16, CELLS = RINGS * SECTORS, DRAWS = 1 << 16, FINE = 32 };

static double expected_in(const Bsdf *bsdf, Vec wo, int cell) {
    double sum = 0;
    int ring = cell / SECTORS;
    for (int first = 0; first < FINE * FINE; first += LANES) {
        Ints n = lane_numbers() + first;
        Lanes turn = ((to_floats(n % FINE) + 0.5f) / FINE + (float)(cell % SECTORS)) / SECTORS;
        Lanes slant = ((to_floats(n / FINE) + 0.5f) / FINE + (float)ring) / RINGS;
        Lanes density = bsdf_pdf(bsdf, wo, on_sphere(turn, 1 - slant * slant)) * 2 * slant;
        for (int lane = 0; lane < LANES; lane++)
            sum += density[lane];
    }
    return sum * DRAWS * 2 * M_PI / (CELLS * FINE * FINE);
}

/* Pearson's test over cells of the hemisphere. Its mean is their count, and its variance twice
 * that. */
static void samples_follow_their_density(void **state) {
    (void)state;
    Vec wo = on_sphere(splat(0.1f), splat(0.7f));
    for (const Recipe *recipe = RECIPES; recipe < RECIPES + COUNT_OF(RECIPES); recipe++) {
        Bsdf bsdf = bsdf_for(recipe, vec_xyz(0.9f, 0.5f, 0.1f), wo);
        double counts[CELLS] = {0}, chi_square = 0, cells = 0;
        for (int first = 0; first < DRAWS; first += LANES) {
            BsdfSample sample = draw(&bsdf, wo, SIDE_REFLECTION, first);
            FOR_EACH_BIT (lane, bits_of(sample.lanes)) {
                double turn =
                    atan2f(sample.direction.y[lane], sample.direction.x[lane]) / (2 * M_PI) + 1;
                int ring =
                    (int)fmin(sqrt(fmax(1 - sample.direction.z[lane], 0)) * RINGS, RINGS - 1);
                counts[ring * SECTORS + (int)(turn * SECTORS) % SECTORS]++;
            }
        }
        for (int cell = 0; cell < CELLS; cell++) {
            double expected = expected_in(&bsdf, wo, cell);
            cells += expected >= 5;
            chi_square += expected >= 5 ? pow(counts[cell] - expected, 2) / expected : 0;
        }
        if (cells < 4 || chi_square > cells + 3 * sqrt(2 * cells))
            fail_msg("%s: %g over %g cells", recipe->name, chi_square, cells);
    }
}

static void smooth_glass_follows_snell_and_fresnel(void **state) {
    (void)state;
    Vec wo = vec_xyz(0.6f, 0, 0.8f);
    Bsdf bsdf = bsdf_for(&(Recipe){.transmission = 1, .eta = 1.5f}, vec_of(ONE), wo);
    BsdfSample sample = draw(&bsdf, wo, SIDE_TRANSMISSION, 0);
    assert_near(sample.direction.x[0], -0.4, 1e-5);
    assert_near(sample.weight.x[0], 0.96, 2e-3);
    bsdf = bsdf_for(&(Recipe){.transmission = 1, .eta = 0.55f}, vec_of(ONE), wo);
    assert_false(any(draw(&bsdf, wo, SIDE_TRANSMISSION, 0).lanes));
    assert_near(bsdf.pbr.albedo.specular.x[0], 1, 0);
}

/* A quarter of a wave thick, a film whose index is the root of the base's reflects nothing. */
static void a_quarter_wave_film_cancels_its_colour(void **state) {
    (void)state;
    float ior = sqrtf(1.5f);
    Rgb quarter = film_fresnel(vec_of(splat(0.04f)), splat(ior), splat(542 / (4 * ior)), ONE);
    Rgb half = film_fresnel(vec_of(splat(0.04f)), splat(ior), splat(542 / (2 * ior)), ONE);
    assert_near(quarter.y[0], 0, 1e-3);
    assert_near(half.y[0], 0.04, 2e-3);
    assert_near(film_fresnel(vec_of(splat(0.04f)), splat(ior), ZERO, ONE).y[0], 0.04, 1e-3);
}

static void a_pixels_samples_fill_every_stratum(void **state) {
    (void)state;
    for (uint32_t dimension = 0; dimension < 20; dimension++) {
        uint64_t squares = 0, columns = 0, rows = 0;
        for (int first = 0; first < 64; first += LANES) {
            Point2 u = sample_2d(sample_key(splat_int(7), splat_int(9), lane_numbers() + first),
                                 dimension);
            for (int lane = 0; lane < LANES; lane++) {
                squares |= 1ULL << ((int)(u.x[lane] * 8) * 8 + (int)(u.y[lane] * 8));
                columns |= 1ULL << (int)(u.x[lane] * 64);
                rows |= 1ULL << (int)(u.y[lane] * 64);
            }
        }
        assert_int_equal(squares & columns & rows, UINT64_MAX);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(white_neither_loses_nor_makes_light_in_a_furnace),
        cmocka_unit_test(the_tabled_albedos_are_those_of_the_lobes),
        cmocka_unit_test(light_and_viewer_can_change_places),
        cmocka_unit_test(samples_follow_their_density),
        cmocka_unit_test(smooth_glass_follows_snell_and_fresnel),
        cmocka_unit_test(a_quarter_wave_film_cancels_its_colour),
        cmocka_unit_test(a_pixels_samples_fill_every_stratum),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
