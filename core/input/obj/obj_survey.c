#include "input/obj/obj_survey.h"

#include <string.h>
#include <strings.h>

#define SAME_GROUP UINT32_MAX

static const struct {
    const char *kind, *keywords[16];
} UNDRAWN[] = {
    {"lines", {"l"}},
    {"points", {"p"}},
    {"faces with fewer than three corners", {"f"}},
    {"free-form curves and surfaces",
     {"cstype", "vp", "deg", "bmat", "step", "curv", "curv2", "surf", "parm", "trim", "hole",
      "scrv", "sp", "end", "con"}},
};

/* Names, and hints for other renderers. */
static bool is_idle(Bytes keyword) {
    static const char *const KEYWORDS[] = {
        "g",     "o",        "#",        "usemap",     "maplib",    "mg",    "lod",
        "bevel", "c_interp", "d_interp", "shadow_obj", "trace_obj", "ctech", "stech"};
    for (size_t i = 0; i < COUNT_OF(KEYWORDS); i++)
        if (word_is(keyword, KEYWORDS[i]))
            return true;
    return false;
}

static bool is_loose(Bytes keyword) {
    return word_is(keyword, "l") || word_is(keyword, "p") || word_is(keyword, "f");
}

/* The kind of geometry that a keyword stands for, or NULL if it is unknown. */
static const char *undrawn_kind(Bytes keyword) {
    for (size_t i = 0; i < COUNT_OF(UNDRAWN); i++)
        for (const char *const *known = UNDRAWN[i].keywords; *known; known++)
            if (word_is(keyword, *known))
                return UNDRAWN[i].kind;
    return NULL;
}

static bool note_skipped(Job *job, ReferenceList *skipped, Bytes keyword, size_t line) {
    for (size_t i = 0; i < skipped->count; i++) {
        Bytes seen = skipped->items[i].name;
        if (seen.size == keyword.size && strncasecmp(seen.data, keyword.data, seen.size) == 0)
            return true;
    }
    return skipped->count == MAX_SKIPPED_KINDS ||
           list_push(job, skipped, (Reference){.name = keyword, .line = line});
}

static uint32_t read_group(Lexer *lexer) {
    double number;
    Bytes word;
    if (lexer_try_number(lexer, &number))
        return (uint32_t)fmod(fabs(number), SMOOTH_TO_CREASE);
    if (!lexer_word(lexer, &word))
        return SMOOTH_TO_CREASE;
    return word_is(word, "off") || word_is(word, "null") ? SMOOTH_NEVER : 1;
}

static bool read_reference(Lexer *lexer, Reference *reference) {
    *reference = (Reference){.line = lexer->line, .file = lexer->file};
    return lexer_name(lexer, &reference->name) &&
           (reference->name.size <= MAX_NAME_BYTES ||
            lexer_refuse(lexer, FAULT_LIMIT, "a name may have at most %d bytes", MAX_NAME_BYTES));
}

/* `next` is the run that the next face will open. */
static bool survey_other(Lexer *lexer, ObjChunk *chunk, ObjRun *next) {
    Bytes keyword = lexer->keyword;
    Reference library;
    if (word_is(keyword, "s")) {
        next->group = read_group(lexer);
        return true;
    }
    if (word_is(keyword, "usemtl"))
        return read_reference(lexer, &next->usemtl);
    if (word_is(keyword, "mtllib"))
        return read_reference(lexer, &library) && list_push(lexer->job, &chunk->libraries, library);
    chunk->loose += is_loose(keyword) ? lexer_count_words(lexer) : 0;
    return is_idle(keyword) || note_skipped(lexer->job, &chunk->skipped, keyword, lexer->line);
}

static bool open_run(Job *job, ObjChunk *chunk, ObjRun *next) {
    next->first_triangle = chunk->counts.triangles;
    bool kept = list_push(job, &chunk->runs, *next);
    *next = (ObjRun){.group = SAME_GROUP};
    return kept;
}

static bool survey_face(Lexer *lexer, ObjChunk *chunk, ObjRun *next) {
    size_t corners = lexer_count_words(lexer);
    chunk->loose += corners < 3 ? 2 : 0;
    if (corners < 3)
        return note_skipped(lexer->job, &chunk->skipped, lexer->keyword, lexer->line);
    if (corners > MAX_POLYGON_CORNERS)
        return lexer_refuse(lexer, FAULT_LIMIT,
                            "this polygon has %zu corners, and the limit is %d; triangulate the "
                            "model when exporting it",
                            corners, MAX_POLYGON_CORNERS);
    bool opens_run = !chunk->runs.count || next->usemtl.name.data || next->group != SAME_GROUP;
    if (opens_run && !open_run(lexer->job, chunk, next))
        return false;
    chunk->counts.triangles += corners - 2;
    chunk->has_polygons |= corners > 3;
    return true;
}

static bool survey_chunk(void *context, size_t index, Lexer *lexer) {
    ObjChunk chunk = {0};
    ObjRun next = {.group = SAME_GROUP};
    while (lexer_next(lexer)) {
        ObjKeyword keyword = obj_keyword(lexer->keyword);
        if (keyword == OBJ_FACE) {
            if (!survey_face(lexer, &chunk, &next))
                return false;
        } else if (keyword != OBJ_OTHER) {
            chunk.counts.of[keyword]++;
            chunk.has_colors |= lexer_count_words(lexer) >= 6;
        } else if (!survey_other(lexer, &chunk, &next)) {
            return false;
        }
    }
    bool closed = open_run(lexer->job, &chunk, &next);
    ((ObjSurvey *)context)->chunks[index] = chunk;
    return closed;
}

/* What carries over from chunk to chunk. */
typedef struct {
    Job *job;
    MtlReferences *references;
    ObjSurvey *survey;
    NameTable materials, libraries;
    Reference usemtl; /* the latest, until a face uses it */
    uint32_t material, group;
} Merging;

/* The name's number in `list`, to which a copy is added if it is new. NO_INDEX on failure. */
static uint32_t number_reference(Job *job, NameTable *table, ReferenceList *list,
                                 Reference reference) {
    uint32_t number = names_add(job, table, reference.name);
    if (number != list->count)
        return number;
    reference.name.data = job_string(job, reference.name);
    return reference.name.data && list_push(job, list, reference) ? number : NO_INDEX;
}

static bool settle_run(Merging *merging, ObjRun *run) {
    if (merging->usemtl.name.data) {
        merging->material = number_reference(merging->job, &merging->materials,
                                             &merging->references->materials, merging->usemtl);
        merging->usemtl.name.data = NULL;
        if (merging->material == NO_INDEX)
            return false;
    }
    run->material = merging->material;
    run->group = merging->group;
    ObjSurvey *survey = merging->survey;
    survey->mixes_groups |= survey->group != SAME_GROUP && survey->group != run->group;
    survey->group = run->group;
    return true;
}

static bool merge_names(Merging *merging, ObjChunk *chunk, size_t lines_before) {
    Job *job = merging->job;
    for (size_t i = 0; i < chunk->runs.count; i++) {
        ObjRun *run = &chunk->runs.items[i];
        if (run->usemtl.name.data) {
            merging->usemtl = run->usemtl;
            merging->usemtl.line += lines_before;
        }
        if (run->group != SAME_GROUP)
            merging->group = run->group;
        if (i + 1 < chunk->runs.count && !settle_run(merging, run))
            return false;
    }
    for (size_t i = 0; i < chunk->libraries.count; i++) {
        Reference library = chunk->libraries.items[i];
        library.line += lines_before;
        if (number_reference(job, &merging->libraries, &merging->references->libraries, library) ==
            NO_INDEX)
            return false;
    }
    for (size_t i = 0; i < chunk->skipped.count; i++) {
        Reference skipped = chunk->skipped.items[i];
        if (!note_skipped(job, &merging->survey->skipped, skipped.name,
                          lines_before + skipped.line))
            return false;
    }
    return job_continues(job);
}

static void merge_counts(ObjSurvey *survey, ObjChunk *chunk) {
    chunk->before = survey->totals;
    for (int attribute = 0; attribute < OBJ_ATTRIBUTES; attribute++)
        survey->totals.of[attribute] += chunk->counts.of[attribute];
    survey->totals.triangles += chunk->counts.triangles;
    survey->has_colors |= chunk->has_colors;
    survey->has_polygons |= chunk->has_polygons;
}

bool obj_survey(Chunks *chunks, ObjSurvey *survey, MtlReferences *references) {
    Job *job = chunks->job;
    *survey = (ObjSurvey){.chunks = job_alloc(job, chunks->list.count, sizeof(ObjChunk)),
                          .group = SAME_GROUP};
    if (!survey->chunks || !chunks_read(chunks, survey_chunk, survey))
        return false;
    Merging merging = {job, references, survey, .material = NO_INDEX, .group = SMOOTH_TO_CREASE};
    for (size_t i = 0; i < chunks->list.count; i++) {
        merge_counts(survey, &survey->chunks[i]);
        if (!merge_names(&merging, &survey->chunks[i], chunks->list.items[i].lines_before))
            return false;
    }
    names_free(job, &merging.materials);
    names_free(job, &merging.libraries);
    return true;
}

bool obj_has_curves(const ObjSurvey *survey) {
    for (size_t i = 0; i < survey->skipped.count; i++) {
        Bytes keyword = survey->skipped.items[i].name;
        if (undrawn_kind(keyword) && !word_is(keyword, "p"))
            return true;
    }
    return false;
}

bool obj_warn_of_skipped(const Chunks *chunks, const ObjSurvey *survey) {
    const char *kinds[MAX_SKIPPED_KINDS];
    size_t loose = 0;
    for (size_t i = 0; i < chunks->list.count; i++)
        loose += survey->chunks[i].loose;
    bool are_leftovers = loose <= survey->totals.triangles / 2;
    for (size_t i = 0; i < survey->skipped.count; i++) {
        Bytes keyword = survey->skipped.items[i].name;
        Place place = {chunks->file, survey->skipped.items[i].line};
        const char *kind = kinds[i] = undrawn_kind(keyword);
        bool told = kind && !survey->totals.triangles; /* the points are drawn */
        told |= are_leftovers && is_loose(keyword);
        for (size_t earlier = 0; earlier < i; earlier++)
            told |= kinds[earlier] == kind;
        if (!kind)
            job_warn(chunks->job, place, "skipped the unknown keyword '%.*s'", QUOTE(keyword));
        else if (!told)
            job_warn(chunks->job, place, "skipped %s ('%.*s'): only polygons are drawn", kind,
                     QUOTE(keyword));
    }
    return job_continues(chunks->job);
}

void obj_survey_free(const Chunks *chunks, ObjSurvey *survey) {
    for (size_t i = 0; i < chunks->list.count; i++) {
        job_free(chunks->job, survey->chunks[i].runs.items);
        job_free(chunks->job, survey->chunks[i].libraries.items);
        job_free(chunks->job, survey->chunks[i].skipped.items);
    }
    job_free(chunks->job, survey->chunks);
    job_free(chunks->job, survey->skipped.items);
}
