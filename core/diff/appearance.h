/* Whether two faces that lie in one place look alike. Materials' names don't count.
 *
 * Files of one format are compared in every property and map. Formats differ in what they can say,
 * so between two only the base colours are compared, and only if both files have colours. */
#pragma once

#include "diff/soup.h"

typedef enum { COMPARE_NOTHING, COMPARE_COLORS, COMPARE_ALL } Scrutiny;

typedef struct {
    uint64_t factors; /* of all that is the same throughout a material */
    uint64_t whole;   /* of that, and of its maps */
} MaterialHash;

typedef struct {
    const Soup *soup;
    Scrutiny scrutiny;
    MaterialHash *hashes;
} Appearance;

typedef struct {
    const Appearance *appearance;
    uint32_t face;
} Swatch;

Scrutiny scrutiny_for(const Scene *before, const Scene *after);
bool appearance_begin(Job *job, const Soup *soup, Scrutiny scrutiny, Appearance *appearance);

/* Equal for faces whose corners agree in all that is compared, in whatever order. */
uint64_t swatch_hash(Swatch swatch);

bool swatches_share_factors(Swatch a, Swatch b);

/* Whether maps or vertex colours make it differ from point to point. */
bool swatch_varies(Swatch swatch);

/* The rest of the comparison, at a point that lies on both. */
bool swatches_agree_at(Swatch a, Swatch b, Vec3 point);
