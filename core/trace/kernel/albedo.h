/* Reads the baked tables of directional albedo. */
#pragma once

#include "trace/baked.h"
#include "trace/kernel/vec.h"

typedef struct {
    Ints index;
    Lanes fraction;
} TableStep;

INLINE TableStep table_step(Lanes value) {
    Lanes place = clamp(value * (ALBEDO_STEPS - 1), 0, ALBEDO_STEPS - 1.001f);
    return (TableStep){truncated(place), place - to_floats(truncated(place))};
}

/* Both numbers of the words at `index` and after it, blended. */
INLINE Point2 table_between(const uint32_t *table, Ints index, Lanes fraction) {
    Ints before = gather(table, index), after = gather(table + 1, index);
    return (Point2){mix(to_floats(before & 65535), to_floats(after & 65535), fraction) *
                        (1 / 65535.f),
                    mix(to_floats(before >> 16 & 65535), to_floats(after >> 16 & 65535), fraction) *
                        (1 / 65535.f)};
}

INLINE Point2 table_at(const uint32_t *table, Lanes roughness, Lanes cosine) {
    TableStep row = table_step(roughness), column = table_step(square_root(max(cosine, ZERO)));
    Ints index = row.index * ALBEDO_STEPS + column.index;
    Point2 low = table_between(table, index, column.fraction);
    Point2 high = table_between(table + ALBEDO_STEPS, index, column.fraction);
    return (Point2){mix(low.x, high.x, row.fraction), mix(low.y, high.y, row.fraction)};
}

/* A GGX lobe's albedo is F0 x + F90 y. */
INLINE Point2 ggx_albedo(Lanes roughness, Lanes cosine) {
    return table_at((const uint32_t *)BAKED.albedo.ggx, roughness, cosine);
}

INLINE Point2 ggx_mean_albedo(Lanes roughness) {
    TableStep row = table_step(roughness);
    return table_between(BAKED.albedo.ggx_mean, row.index, row.fraction);
}

/* White sheen's albedo is x, once its lobe has been multiplied by y. */
INLINE Point2 sheen_albedo(Lanes roughness, Lanes cosine) {
    return table_at((const uint32_t *)BAKED.albedo.sheen, roughness, cosine);
}
