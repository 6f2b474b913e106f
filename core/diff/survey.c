#include "diff/survey.h"

#include "base/pool.h"

enum {
    SAMPLES = 384,
    AZIMUTHS = 8,
    ELEVATIONS = 4,
    CANDIDATES = 1 + AZIMUTHS * ELEVATIONS,
    OTHER_DIRECTIONS = 64
};

/* What a direction's showing counts for: a familiar view is easier to read. */
static const double USUAL_WEIGHT = 1.25, BELOW_WEIGHT = 0.85;
/* Covered surface, and a slight change, show faintly. */
static const double COVERED_WEIGHT = 0.1, SLIGHT_WEIGHT = 0.1;

typedef struct {
    const Face *face;
    const FaceTree *model;
    double weight;
    double shows[CANDIDATES];
    bool seen;
} Sample;

typedef struct {
    double tolerance;
    Vec3 directions[CANDIDATES]; /* towards the eye */
    Sample *samples;
} Surveyor;

/* None looks along an axis, where a picture has no depth. */
static Angles candidate(size_t index, Angles usual) {
    static const double AROUND[AZIMUTHS] = {30, -30, 60, -60, 150, -150, 120, -120};
    static const double ABOVE[ELEVATIONS] = {25, 55, -25, -55};
    return index ? (Angles){AROUND[(index - 1) % AZIMUTHS], ABOVE[(index - 1) / AZIMUTHS]} : usual;
}

static double area_of(const Face *face) {
    return vec3_length(face_normal(face)) / 2;
}

static void look_at_sample(void *context, size_t index, size_t worker) {
    (void)worker;
    const Surveyor *surveyor = context;
    Sample *sample = &surveyor->samples[index];
    Vec3 point = face_center(sample->face), normal = vec3_unit(face_normal(sample->face));
    for (size_t i = 0; i < CANDIDATES; i++) {
        bool seen =
            !face_tree_occludes(sample->model, point, surveyor->directions[i], surveyor->tolerance);
        sample->shows[i] =
            fabs(vec3_dot(normal, surveyor->directions[i])) * (seen ? 1 : COVERED_WEIGHT);
        sample->seen |= seen;
    }
    for (size_t i = 0; i < OTHER_DIRECTIONS && !sample->seen; i++)
        sample->seen = !face_tree_occludes(
            sample->model, point, vec3_on_sphere(i, OTHER_DIRECTIONS), surveyor->tolerance);
}

/* One at each step of area. Returns their number. */
static size_t place_samples(const Patches *patches, const Revision *before, const Revision *after,
                            double step, Sample *samples) {
    size_t count = 0;
    double covered = 0;
    for (PatchKind kind = PATCH_ADDED; kind < PATCH_KINDS; kind++) {
        bool removed = kind == PATCH_REMOVED || kind == PATCH_SLIGHTLY_REMOVED;
        const FaceTree *model = removed ? &before->tree : &after->tree;
        for (size_t i = 0; i < patches->of[kind].count; i++) {
            const Face *face = &patches->of[kind].items[i];
            covered += area_of(face);
            while (count < SAMPLES && ((double)count + 0.5) * step < covered)
                samples[count++] = (Sample){
                    face, model, .weight = kind >= PATCH_SLIGHTLY_ADDED ? SLIGHT_WEIGHT : 1};
        }
    }
    return count;
}

static Angles best_of(const Sample *samples, size_t count, Angles usual) {
    Angles best = usual;
    double most = 0;
    for (size_t i = 0; i < CANDIDATES; i++) {
        Angles angles = candidate(i, usual);
        double score = 0;
        for (size_t k = 0; k < count; k++)
            score += samples[k].weight * samples[k].shows[i];
        score *= i == 0 ? USUAL_WEIGHT : angles.elevation < 0 ? BELOW_WEIGHT : 1;
        if (score > most * 1.001) {
            most = score;
            best = angles;
        }
    }
    return best;
}

bool survey_patches(Job *job, const Patches *patches, const Revision *before, const Revision *after,
                    double tolerance, Angles usual, Survey *survey) {
    *survey = (Survey){0};
    double step = 0;
    for (PatchKind kind = PATCH_ADDED; kind < PATCH_KINDS; kind++) {
        for (size_t i = 0; i < patches->of[kind].count; i++)
            survey->areas[kind] += area_of(&patches->of[kind].items[i]);
        step += survey->areas[kind] / SAMPLES;
    }
    Surveyor surveyor = {tolerance, .samples = job_alloc(job, SAMPLES, sizeof(Sample))};
    if (!surveyor.samples)
        return false;
    for (size_t i = 0; i < CANDIDATES; i++)
        surveyor.directions[i] =
            vec3_scale(frustum_from_angles(after->soup.scene, candidate(i, usual)).forward, -1);
    size_t count = place_samples(patches, before, after, step, surveyor.samples);
    bool done = job_parallel(job, count, look_at_sample, &surveyor);
    for (size_t i = 0; i < count; i++)
        survey->hidden_area += surveyor.samples[i].seen ? 0 : step;
    survey->best = best_of(surveyor.samples, count, usual);
    job_free(job, surveyor.samples);
    return done;
}
