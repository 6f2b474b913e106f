/* The edge-avoiding a-trous filter (Dammertz and others 2010), steered by variance as in Schied and
 * others' SVGF (2017). A neighbour counts as far as its guides are alike, and its light differs by
 * no more than noise explains. Textures are divided out before, so they stay as sharp as they were.
 */
#include "trace/kernel/denoise.h"

#include "trace/kernel/vec.h"

/* Squared differences that count as 1: of light, in variances; of normals; and of albedos. */
static const float LIGHT_TOLERANCE = 4, NORMAL_TOLERANCE = 0.04f, ALBEDO_TOLERANCE = 0.04f;

/* A pass takes the pixels within `radius` steps of `apart`. Rare bright paths leave blotches that
 * the filtered variance doesn't know of, so a share of the variance that a pixel began with is
 * added. */
typedef struct {
    int32_t apart, radius;
    float blotches;
} FilterPass;

/* The last takes out the speckles that the wide ones leave along gradients. */
static const FilterPass FILTER_PASSES[DENOISE_PASSES - 1] = {
    {1, 2, 0}, {2, 2, 0.2f}, {4, 2, 0.12f}, {8, 2, 0.06f}, {1, 1, 0.5f}};

/* The pixels of one packet. */
typedef struct {
    const PhotoWindow *window;
    const View *view;
    uint32_t x, y;
} Pixels;

typedef struct {
    Rgb rgb;
    Lanes alpha, rgb_variance, alpha_variance;
} Signal;

typedef struct {
    Vec normal;
    Rgb albedo;
    Lanes variance;
} Guides;

INLINE Vec load_vec(const float *at, size_t stride) {
    return (Vec){load(at), load(at + stride), load(at + 2 * stride)};
}

INLINE Signal load_signal(const float *at, size_t stride) {
    return (Signal){load_vec(at, stride), load(at + 3 * stride), load(at + 4 * stride),
                    load(at + 5 * stride)};
}

INLINE void store_signal(float *at, size_t stride, Signal signal) {
    for (size_t i = 0; i < SIGNAL_PLANES; i++)
        store(at + i * stride, ((const Lanes *)&signal)[i]);
}

INLINE Guides load_guides(const float *at, size_t stride) {
    return (Guides){load_vec(at + PLANE_GUIDES * stride, stride),
                    load_vec(at + (PLANE_GUIDES + 3) * stride, stride),
                    load(at + PLANE_GUIDE_VARIANCE * stride)};
}

INLINE Lanes squared_distance(Vec a, Vec b) {
    return dot(vec_sub(a, b), vec_sub(a, b));
}

/* The guides are noisy too, where a pixel shows several things. */
INLINE Lanes guide_distance(const Guides *a, const Guides *b) {
    Lanes distance = mad(squared_distance(a->normal, b->normal), splat(1 / NORMAL_TOLERANCE),
                         squared_distance(a->albedo, b->albedo) * (1 / ALBEDO_TOLERANCE));
    return max(nmad(a->variance + b->variance, splat(2 / NORMAL_TOLERANCE), distance), ZERO);
}

INLINE Lanes signal_distance(const Signal *a, const Signal *b, Point2 blotches) {
    Lanes alpha = a->alpha - b->alpha;
    Lanes rgb_noise = a->rgb_variance + b->rgb_variance + blotches.x;
    Lanes alpha_noise = a->alpha_variance + b->alpha_variance + blotches.y;
    return mad(squared_distance(a->rgb, b->rgb), alpha_noise, alpha * alpha * rgb_noise) /
           (rgb_noise * alpha_noise * LIGHT_TOLERANCE);
}

/* About e^-distance, and 0 from 4 on. */
INLINE Lanes falloff(Lanes distance) {
    Lanes root = max(nmad(distance, splat(0.25f), ONE), ZERO);
    return root * root * (root * root);
}

INLINE Mask is_inside(const Pixels *pixels, int32_t across) {
    Ints x = lane_numbers() + ((int32_t)pixels->x + across);
    return less_int(splat_int(-1), x) & less_int(x, splat_int((int32_t)pixels->view->width));
}

/* A pixel's own estimate rests on few samples. */
static Signal smooth_variance(const Pixels *pixels) {
    size_t stride = pixels->window->stride;
    Signal own = load_signal(window_row(pixels->window, pixels->y) + pixels->x, stride);
    Lanes rgb = ZERO, alpha = ZERO, total = ZERO;
    for (uint32_t y = pixels->y - (pixels->y > 0); y <= pixels->y + 1 && y < pixels->view->height;
         y++) {
        for (int32_t across = -1; across <= 1; across++) {
            Signal other = load_signal(window_row(pixels->window, y) + pixels->x + across, stride);
            Lanes weight = pick(is_inside(pixels, across),
                                splat((across ? 1.f : 2) * (y == pixels->y ? 2.f : 1)), ZERO);
            rgb = mad(other.rgb_variance, weight, rgb);
            alpha = mad(other.alpha_variance, weight, alpha);
            total += weight;
        }
    }
    total = max(total, ONE);
    return (Signal){own.rgb, own.alpha, max(rgb / total, own.rgb_variance),
                    max(alpha / total, own.alpha_variance)};
}

static Signal filter(const Pixels *pixels, Plane from, FilterPass pass) {
    static const float taps[] = {0.4f, 0.8f, 1, 0.8f, 0.4f};
    size_t stride = pixels->window->stride;
    const float *middle = window_row(pixels->window, pixels->y) + pixels->x;
    Signal own = load_signal(middle + from * stride, stride), sum = {0};
    Mask noisy = positive(own.rgb_variance + own.alpha_variance);
    if (!any(noisy))
        return own;
    Guides guides = load_guides(middle, stride);
    Signal raw = load_signal(middle + signal_after(0) * stride, stride);
    Point2 blotches = {mad(raw.rgb_variance, splat(pass.blotches), splat(1e-9f)),
                       mad(raw.alpha_variance, splat(4 * pass.blotches), splat(1e-6f))};
    Lanes total = ZERO;
    for (int32_t down = -pass.radius; down <= pass.radius; down++) {
        uint32_t y = pixels->y + (uint32_t)(down * pass.apart);
        if (y >= pixels->view->height)
            continue;
        const float *row = window_row(pixels->window, y) + pixels->x;
        for (int32_t across = -pass.radius; across <= pass.radius; across++) {
            Signal other = load_signal(row + across * pass.apart + from * stride, stride);
            Guides others = load_guides(row + across * pass.apart, stride);
            Lanes weight =
                falloff(guide_distance(&guides, &others) + signal_distance(&own, &other, blotches));
            weight = pick(is_inside(pixels, across * pass.apart) & noisy,
                          weight * (taps[down + 2] * taps[across + 2]), ZERO);
            weight = down == 0 && across == 0 ? ONE : weight;
            sum =
                (Signal){vec_along(sum.rgb, other.rgb, weight), mad(other.alpha, weight, sum.alpha),
                         mad(other.rgb_variance, weight * weight, sum.rgb_variance),
                         mad(other.alpha_variance, weight * weight, sum.alpha_variance)};
            total += weight;
        }
    }
    Lanes share = 1 / total;
    return (Signal){vec_scale(sum.rgb, share), sum.alpha * share, sum.rgb_variance * share * share,
                    sum.alpha_variance * share * share};
}

void photo_denoise(const Photo *photo, uint32_t pass, uint32_t y) {
    const PhotoWindow *window = &photo->window;
    float *out = window_row(window, y) + signal_after(pass + 1) * window->stride;
    for (Pixels pixels = {window, photo->render->view, 0, y}; pixels.x < pixels.view->width;
         pixels.x += LANES)
        store_signal(out + pixels.x, window->stride,
                     pass ? filter(&pixels, signal_after(pass), FILTER_PASSES[pass - 1])
                          : smooth_variance(&pixels));
}
