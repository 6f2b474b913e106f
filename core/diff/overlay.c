/* A face is a convex polygon, from which the other model's faces, thickened by the tolerance, are
 * subtracted one by one. Each leaves up to five convex pieces, so edges and areas are exact. */
#include "diff/overlay.h"

#include "base/hash.h"
#include "base/pool.h"
#include "diff/polygon.h"

enum {
    FACES_A_TASK = 2048,
    MAX_CUTS = 100,      /* one inside the other; random pivots keep it near the logarithm */
    SLIVER_WIDTH = 2,    /* in tolerances: where a face only brushes its match's neighbour */
    SAMPLE_SPACING = 25, /* in tolerances, between the points at which maps are compared */
    MAX_FAN = 32,
    LEAST_GRADED = 12, /* in tolerances: a face with a shorter perimeter is graded whole */
};

typedef struct {
    Job *job;
    const Revision *own, *other;
    double tolerance;
    PatchKind alone;
    PatchKind shared; /* PATCH_KEPT compares materials, and PATCH_KINDS drops it */
    Patches *results; /* one for each task */
} Overlay;

typedef struct {
    const Overlay *overlay;
    Patches *patches;
    Swatch swatch; /* the face at hand */
    FaceList near;
} Cutter;

static Swatch swatch_of(const Revision *revision, uint32_t face) {
    return (Swatch){&revision->appearance, face};
}

static void emit_face(const Cutter *cutter, PatchKind kind, Face face) {
    kind = kind == PATCH_KEPT ? cutter->overlay->shared : kind;
    if (kind != PATCH_KINDS)
        (void)list_push(cutter->overlay->job, &cutter->patches->of[kind], face);
}

static void emit(const Cutter *cutter, PatchKind kind, const ConvexPolygon *polygon) {
    for (int i = 2; i < polygon->count; i++)
        emit_face(cutter, kind, face_of(polygon->at[0], polygon->at[i - 1], polygon->at[i]));
}

/* Halves the longest edge down to the spacing. Returns the kind of all of it, or else PATCH_KINDS
 * once it has emitted the parts. */
static PatchKind sample(const Cutter *cutter, Swatch other, Face face) {
    int longest = 0;
    double lengths[3];
    for (int i = 0; i < 3; i++) {
        lengths[i] = vec3_length(vec3_sub(face_corner(&face, i), face_corner(&face, (i + 1) % 3)));
        longest = lengths[i] > lengths[longest] ? i : longest;
    }
    if (lengths[longest] <= SAMPLE_SPACING * cutter->overlay->tolerance)
        return swatches_agree_at(cutter->swatch, other, face_center(&face)) ? PATCH_KEPT
                                                                            : PATCH_RECOLORED;
    int next = (longest + 1) % 3;
    Face halves[2] = {face, face};
    halves[0].at[longest] = halves[1].at[next] =
        float3(vec3_scale(vec3_add(face_corner(&face, longest), face_corner(&face, next)), 0.5));
    PatchKind kinds[2] = {sample(cutter, other, halves[0]), sample(cutter, other, halves[1])};
    for (int i = 0; i < 2 && kinds[0] != kinds[1]; i++)
        if (kinds[i] != PATCH_KINDS)
            emit_face(cutter, kinds[i], halves[i]);
    return kinds[0] == kinds[1] ? kinds[0] : PATCH_KINDS;
}

/* For a piece that the other model has too, on this face. */
static void emit_shared(const Cutter *cutter, const ConvexPolygon *piece, uint32_t face) {
    Swatch other = swatch_of(cutter->overlay->other, face);
    if (cutter->overlay->shared != PATCH_KEPT) {
        emit(cutter, PATCH_KEPT, piece);
        return;
    }
    bool alike = swatches_share_factors(cutter->swatch, other),
         varies = swatch_varies(cutter->swatch) || swatch_varies(other);
    for (int i = 2; i < piece->count && job_continues(cutter->overlay->job); i++) {
        Face part = face_of(piece->at[0], piece->at[i - 1], piece->at[i]);
        PatchKind kind = alike && varies ? sample(cutter, other, part)
                         : alike && swatches_agree_at(cutter->swatch, other, piece->at[0])
                             ? PATCH_KEPT
                             : PATCH_RECOLORED;
        if (kind != PATCH_KINDS)
            emit_face(cutter, kind, part);
    }
}

static void swap(uint32_t *a, uint32_t *b) {
    uint32_t first = *a;
    *a = *b;
    *b = first;
}

/* Moves the faces that come near the piece to the front, and counts them. */
static size_t gather(const Overlay *overlay, const ConvexPolygon *piece, uint32_t *faces,
                     size_t count) {
    Box box = polygon_box(piece);
    size_t near = 0;
    for (size_t i = 0; i < count; i++)
        if (boxes_meet(box, box_of_face(&overlay->other->soup.faces[faces[i]]),
                       (float)overlay->tolerance))
            swap(&faces[near++], &faces[i]);
    return near;
}

static bool is_speck(const Overlay *overlay, const ConvexPolygon *piece) {
    return polygon_area(piece) < overlay->tolerance * overlay->tolerance / 16;
}

static bool is_sliver(const Overlay *overlay, const ConvexPolygon *piece) {
    return 2 * polygon_area(piece) < SLIVER_WIDTH * overlay->tolerance * polygon_perimeter(piece);
}

static bool overlaps(const Overlay *overlay, const ConvexPolygon *piece, const Prism *prism) {
    ConvexPolygon inside;
    inside.count = piece->count;
    memcpy(inside.at, piece->at, (size_t)piece->count * sizeof *piece->at);
    for (int side = 0; side < PRISM_PLANES && inside.count; side++)
        polygon_clip(&inside, prism->sides[side], NULL);
    return !is_speck(overlay, &inside);
}

/* Moves a face that overlaps the piece to just past the new count, behind which all are done with.
 */
static bool take_pivot(const Overlay *overlay, const ConvexPolygon *piece, uint32_t *faces,
                       size_t *count, Prism *prism) {
    while (*count) {
        size_t chosen = hash_mix(*count, faces[0]) % *count;
        swap(&faces[chosen], &faces[--*count]);
        if (prism_around(&overlay->other->soup.faces[faces[*count]], overlay->tolerance, prism) &&
            overlaps(overlay, piece, prism))
            return true;
    }
    return false;
}

static void subtract(const Cutter *cutter, ConvexPolygon *piece, uint32_t *faces, size_t count,
                     int cuts) {
    const Overlay *overlay = cutter->overlay;
    Prism prism;
    if (is_speck(overlay, piece) || cuts == MAX_CUTS || !job_continues(overlay->job)) {
        emit(cutter, PATCH_KEPT, piece);
        return;
    }
    count = gather(overlay, piece, faces, count);
    if (!take_pivot(overlay, piece, faces, &count, &prism)) {
        emit(cutter, overlay->alone, piece);
        return;
    }
    for (int side = 0; side < PRISM_PLANES; side++) {
        ConvexPolygon outside;
        polygon_clip(piece, prism.sides[side], &outside);
        if (outside.count)
            subtract(cutter, &outside, faces, count, cuts + 1);
    }
    if (is_sliver(overlay, piece))
        emit(cutter, PATCH_KEPT, piece);
    else
        emit_shared(cutter, piece, faces[count]);
}

static bool coincide(const Overlay *overlay, Float3 a, Float3 b) {
    Quad x = quad_of(a), y = quad_of(b);
    return boxes_meet((Box){x, x}, (Box){y, y}, (float)overlay->tolerance / 2);
}

/* A bit for each of the face's corners that the other has. `apex` gets one that only that has. */
static unsigned shared_corners(const Overlay *overlay, const Face *face, const Face *other,
                               Float3 *apex) {
    unsigned shared = 0;
    for (int i = 0; i < 3; i++) {
        int k = 0;
        while (k < 3 && (shared >> k & 1 || !coincide(overlay, face->at[k], other->at[i])))
            k++;
        if (k < 3)
            shared |= 1U << k;
        else
            *apex = other->at[i];
    }
    return shared;
}

/* The other model's faces that stand on one of our edges, at less than 45 degrees. */
typedef struct {
    size_t count;
    Float3 apexes[MAX_FAN];
    uint32_t faces[MAX_FAN];
} Fan;

/* Exporters split a quad along either diagonal, and a warped one then differs by more than any
 * rounding. Two faces with one apex are such a quad; three would be a pyramid. */
static uint32_t half_of_same_quad(const Overlay *overlay, const Fan *fan) {
    for (size_t i = 0; i < fan->count; i++) {
        size_t alike = 0;
        for (size_t k = 0; k < fan->count; k++)
            alike += coincide(overlay, fan->apexes[i], fan->apexes[k]);
        if (alike == 2 && !overlay->other->has_twin[fan->faces[i]])
            return fan->faces[i];
    }
    return NO_INDEX;
}

/* A face of the other model with the same corners, or NO_INDEX. */
static uint32_t find_match(const Cutter *cutter, const Face *face, Fan *fan) {
    Vec3 normal = vec3_unit(face_normal(face));
    for (size_t i = 0; i < cutter->near.count; i++) {
        uint32_t index = cutter->near.items[i];
        const Face *other = &cutter->overlay->other->soup.faces[index];
        Float3 apex = {0};
        unsigned shared = shared_corners(cutter->overlay, face, other, &apex);
        if (shared == 7 && vec3_length(face_normal(other)) > 0)
            return index;
        if ((shared & (shared - 1)) && fan->count < MAX_FAN &&
            fabs(vec3_dot(normal, vec3_unit(face_normal(other)))) > M_SQRT1_2) {
            fan->apexes[fan->count] = apex;
            fan->faces[fan->count++] = index;
        }
    }
    return NO_INDEX;
}

static void cut_face(Cutter *cutter, const Face *face) {
    const Overlay *overlay = cutter->overlay;
    if (!face_tree_near(overlay->job, &overlay->other->tree, face, (float)overlay->tolerance,
                        &cutter->near))
        return;
    ConvexPolygon whole;
    Fan fan;
    fan.count = 0;
    polygon_from_face(face, &whole);
    uint32_t match = find_match(cutter, face, &fan);
    uint32_t half = match == NO_INDEX ? half_of_same_quad(overlay, &fan) : NO_INDEX;
    if (match != NO_INDEX || half != NO_INDEX)
        emit_shared(cutter, &whole, match != NO_INDEX ? match : half);
    else if (cutter->near.count)
        subtract(cutter, &whole, cutter->near.items, cutter->near.count, 0);
    else
        emit(cutter, overlay->alone, &whole);
}

static void cut_faces(void *context, size_t begin, size_t end) {
    const Overlay *overlay = context;
    Cutter cutter = {overlay, .patches = &overlay->results[begin / FACES_A_TASK]};
    for (size_t i = begin; i < end; i++) {
        const Face *face = &overlay->own->soup.faces[i];
        cutter.swatch = swatch_of(overlay->own, (uint32_t)i);
        if (overlay->own->has_twin[i])
            emit_face(&cutter, PATCH_KEPT, *face);
        else if (vec3_length(face_normal(face)) > 0 && job_continues(overlay->job))
            cut_face(&cutter, face);
    }
    job_free(overlay->job, cutter.near.items);
}

static void grade_faces(void *context, size_t begin, size_t end) {
    const Overlay *overlay = context;
    Cutter cutter = {overlay, .patches = &overlay->results[begin / FACES_A_TASK]};
    FaceList *near = &cutter.near;
    const Face *faces = overlay->own->soup.faces;
    for (size_t i = begin; i < end && face_tree_near(overlay->job, &overlay->other->tree, &faces[i],
                                                     (float)overlay->tolerance, near);
         i++) {
        ConvexPolygon whole;
        Prism prism;
        polygon_from_face(&faces[i], &whole);
        if (polygon_perimeter(&whole) > LEAST_GRADED * overlay->tolerance &&
            !is_speck(overlay, &whole))
            subtract(&cutter, &whole, near->items, near->count, 0);
        else if (is_speck(overlay, &whole)
                     ? near->count
                     : take_pivot(overlay, &whole, near->items, &near->count, &prism))
            emit_face(&cutter, overlay->shared, faces[i]);
        else
            emit_face(&cutter, overlay->alone, faces[i]);
    }
    job_free(overlay->job, near->items);
}

static bool collect(Job *job, const Patches *results, size_t count, PatchKind kind, Faces *all) {
    size_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += results[i].of[kind].count;
    if (!list_reserve(job, all, total))
        return false;
    for (size_t i = 0; i < count; i++) {
        const Faces *part = &results[i].of[kind];
        if (part->count)
            memcpy(all->items + all->count, part->items, part->count * sizeof(Face));
        all->count += part->count;
        job_free(job, part->items);
    }
    return true;
}

static bool run(Overlay overlay, RangeTask *task, Patches *patches) {
    Job *job = overlay.job;
    size_t count = overlay.own->soup.count, tasks = count / FACES_A_TASK + 1;
    overlay.results = job_calloc(job, tasks, sizeof(Patches));
    bool going = overlay.results && job_parallel_ranges(job, count, FACES_A_TASK, task, &overlay);
    for (PatchKind kind = 0; going && kind < PATCH_KINDS; kind++)
        going = collect(job, overlay.results, tasks, kind, &patches->of[kind]);
    job_free(job, overlay.results);
    return going;
}

bool overlay(Job *job, const Revision *own, const Revision *other, double tolerance,
             PatchKind alone, Patches *patches) {
    PatchKind shared = alone == PATCH_ADDED ? PATCH_KEPT : PATCH_KINDS;
    return run((Overlay){job, own, other, tolerance, alone, .shared = shared}, cut_faces, patches);
}

bool overlay_grade(Job *job, const Revision *other, double distance, PatchKind kind,
                   PatchKind slight, Patches *patches) {
    Revision own = {
        .soup = {.count = (uint32_t)patches->of[kind].count, .faces = patches->of[kind].items}};
    patches->of[kind] = (Faces){0};
    bool done =
        run((Overlay){job, &own, other, distance, kind, .shared = slight}, grade_faces, patches);
    job_free(job, own.soup.faces);
    return done;
}
