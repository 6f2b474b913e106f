/* The Fresnel term of a thin film, after Belcour and Barla (2017): Airy's sum of the waves that it
 * reflects, averaged over each channel's band of the spectrum. */
#pragma once

#include "trace/kernel/microfacet.h"

/* The band is a Gaussian in waves a nanometre, so each order of interference fades with the path
 * difference. `flipped` is whether the base turns the phase, as a denser one does. */
INLINE Lanes airy_reflectance(Lanes top, Lanes base, Lanes path, Mask flipped, float wavelength) {
    const float band = 0.052f; /* its deviation, as a share of the wavelength */
    Lanes passed = 1 - top, round_trip = clamp(top * base, 0, 0.9999f);
    Lanes beneath = passed * passed * base / (1 - round_trip);
    Lanes phase = path * (1 / wavelength), blur = phase * (float)(2 * M_PI * band);
    Lanes fade = exponential(blur * blur * -0.5f), ratio = square_root(round_trip);
    Lanes wave = cosine_of_turns(phase + pick(flipped, splat(0.5f), ZERO));
    Lanes first = ratio * fade * wave;
    Lanes second = round_trip * (fade * fade) * (fade * fade) * (2 * wave * wave - 1);
    return saturate(top + beneath + 2 * (beneath - passed) * (first + second));
}

INLINE Lanes film_channel(Lanes f0, Lanes ior, Lanes top, Lanes cos_inside, Lanes path,
                          float wavelength) {
    Lanes root = square_root(clamp(f0, 0, 0.9999f)), base_ior = (1 + root) / (1 - root);
    Lanes base = mix(normal_reflectance(base_ior / ior), ONE, schlick_weight(cos_inside));
    return airy_reflectance(top, base, path, less(ior, base_ior), wavelength);
}

/* Over a base of this F0, for a film of this index and thickness in nanometres. */
INLINE Rgb film_fresnel(Rgb f0, Lanes ior, Lanes thickness, Lanes cosine) {
    ior =
        mix(ONE, max(ior, ONE), smooth_step(thickness * (1 / 30.f))); /* no film reflects nothing */
    Lanes cos_inside = square_root(max(refracted_square(cosine, ior), ZERO));
    Lanes top = mix(normal_reflectance(ior), ONE, schlick_weight(cosine));
    Lanes path = 2 * ior * thickness * cos_inside;
    return (Rgb){film_channel(f0.x, ior, top, cos_inside, path, 612),
                 film_channel(f0.y, ior, top, cos_inside, path, 542),
                 film_channel(f0.z, ior, top, cos_inside, path, 455)};
}
