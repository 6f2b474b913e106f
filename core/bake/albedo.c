/* Integrates the kernel's own lobes. */
#include "bake/bake.h"
#include "trace/kernel/microfacet.h"

enum { SAMPLES = 4096 };

static uint32_t packed(double low, double high) {
    return (uint32_t)lround(fmin(low, 1) * 65535) | (uint32_t)lround(fmin(high, 1) * 65535) << 16;
}

static Vec view_at(int step) {
    float root = (float)step / (ALBEDO_STEPS - 1), cosine = fmaxf(root * root, MIN_COSINE);
    return vec_xyz(sqrtf(1 - cosine * cosine), 0, cosine);
}

/* A Fibonacci lattice. */
static Point2 lattice(int first) {
    Ints number = lane_numbers() + first;
    return (Point2){to_floats(number * 2531 % SAMPLES) / SAMPLES,
                    (to_floats(number) + 0.5f) / SAMPLES};
}

static double mean_of(Lanes sums) {
    double sum = 0;
    for (int lane = 0; lane < LANES; lane++)
        sum += sums[lane];
    return sum / SAMPLES;
}

static void integrate_ggx(float roughness, Vec wo, double albedo[2]) {
    Lanes alpha = splat(fmaxf(roughness * roughness, MIN_ALPHA)), sums[2] = {ZERO, ZERO};
    Ggx ggx = {alpha, alpha};
    for (int first = 0; first < SAMPLES; first += LANES) {
        Vec h = ggx_sample_visible(ggx, wo, lattice(first)), wi = reflect(wo, h);
        Lanes weight = ggx_distribution(ggx, h) * ggx_visibility(ggx, wo, wi) * wi.z /
                       ggx_reflection_pdf(ggx, wo, h);
        weight = pick(positive(wi.z), weight, ZERO);
        sums[0] += weight * (1 - schlick_weight(dot(wo, h)));
        sums[1] += weight * schlick_weight(dot(wo, h));
    }
    albedo[0] = mean_of(sums[0]);
    albedo[1] = mean_of(sums[1]);
}

static double integrate_sheen(float roughness, Vec wo) {
    Lanes sums = ZERO;
    for (int first = 0; first < SAMPLES; first += LANES) {
        Point2 point = lattice(first);
        Vec wi = on_sphere(point.x, point.y);
        sums += sheen_lobe(splat(roughness), wo.z, wi.z, unit(vec_add(wo, wi)).z) * wi.z;
    }
    return mean_of(sums) * 2 * M_PI;
}

void bake_albedo(AlbedoTables *tables) {
    for (int row = 0; row < ALBEDO_STEPS; row++) {
        float roughness = (float)row / (ALBEDO_STEPS - 1);
        double mean[2] = {0}, total = 0;
        for (int step = 0; step < ALBEDO_STEPS; step++) {
            double ggx[2], sheen = integrate_sheen(roughness, view_at(step));
            integrate_ggx(roughness, view_at(step), ggx);
            tables->ggx[row][step] = packed(ggx[0], ggx[1]);
            tables->sheen[row][step] = packed(sheen, 1 / sheen);
            /* By trapezoids. With s the cosine's root, cos d(cos) is 2 s^3 ds. */
            double weight = pow(step, 3) * (step == ALBEDO_STEPS - 1 ? 0.5 : 1);
            mean[0] += ggx[0] * weight;
            mean[1] += ggx[1] * weight;
            total += weight;
        }
        tables->ggx_mean[row] = packed(mean[0] / total, mean[1] / total);
    }
}
