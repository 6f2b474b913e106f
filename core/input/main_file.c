#include "input/main_file.h"

#include "input/asset/read.h"
#include "input/files/path.h"
#include "input/scene/parts.h"
#include "input/scene/scene_file.h"

static FileKind kind_by_content(Bytes content) {
    if (model_format_by_content(content))
        return FILE_MODEL;
    FileKind kind = file_type_by_signature(content).kind;
    return kind == FILE_OTHER && looks_like_scene(content) ? FILE_SCENE : kind;
}

static bool is_renderable(const FileEntry *file) {
    return file->kind == FILE_SCENE || file->kind == FILE_MODEL;
}

static bool judge_by_content(FileSet *fileset, uint32_t file) {
    Bytes content;
    if (fileset->files.items[file].kind != FILE_OTHER)
        return true;
    if (!job_continues(fileset->job) || !fileset_read(fileset, file, &content))
        return false;
    fileset->files.items[file].kind = kind_by_content(content);
    return true;
}

typedef bool FileTest(const FileEntry *file);

static bool came_as_scene(const FileEntry *file) {
    return file->role == ROLE_SCENE;
}

static bool is_scene(const FileEntry *file) {
    return file->kind == FILE_SCENE && !file->included;
}

/* A download often has one model in several formats, and these two are the plainest. */
static bool is_obj_or_stl(const FileEntry *file) {
    return file->kind == FILE_MODEL &&
           (path_has_extension(file->path, ".obj") || path_has_extension(file->path, ".stl"));
}

static bool is_unsupported(const FileEntry *file) {
    return file_kind_is_foreign(file->kind) || file->kind == FILE_ARCHIVE ||
           file->kind == FILE_LFS_POINTER;
}

static bool is_any(const FileEntry *file) {
    return file != NULL;
}

/* Lists the files that pass, and returns the first or NO_INDEX. */
static uint32_t select_files(const FileSet *fileset, FileTest *passes, Listing *listing) {
    uint32_t first = NO_INDEX;
    for (uint32_t i = 0; i < fileset->files.count; i++) {
        if (passes(&fileset->files.items[i]) && !fileset->files.items[i].used) {
            first = first == NO_INDEX ? i : first;
            listing_add(listing, "%s", fileset_path(fileset, i));
        }
    }
    return first;
}

static bool fail_with_choices(const FileSet *fileset, Problem *problem, FileTest *passes) {
    problem_suggest(problem, "main", "");
    for (uint32_t i = 0; i < fileset->files.count; i++)
        if (passes(&fileset->files.items[i]))
            problem_add_name(problem, bytes_of(fileset_path(fileset, i)));
    return job_fail_with(fileset->job, problem);
}

/* Only where there are several scenes to choose from. */
static bool mark_included(FileSet *fileset) {
    Listing scenes = {0};
    select_files(fileset, is_scene, &scenes);
    for (uint32_t i = 0; scenes.count > 1 && i < fileset->files.count; i++) {
        FileList parts = {0};
        if (is_scene(&fileset->files.items[i]) && !scene_find_parts(fileset, i, false, &parts))
            return false;
        for (size_t part = 0; part < parts.count; part++)
            fileset->files.items[parts.items[part]].included = true;
        job_free(fileset->job, parts.items);
    }
    return true;
}

/* Leaves NO_INDEX if there is no candidate at all. */
static bool choose_only(FileSet *fileset, uint32_t *file) {
    static FileTest *const RANKS[] = {came_as_scene, is_scene, is_obj_or_stl, is_renderable};
    for (size_t rank = 0; rank < COUNT_OF(RANKS) && *file == NO_INDEX; rank++) {
        Listing candidates = {0};
        if (RANKS[rank] == is_scene && !mark_included(fileset))
            return false;
        *file = select_files(fileset, RANKS[rank], &candidates);
        if (candidates.count > 1) {
            Problem problem;
            problem_format(&problem, FAULT_AMBIGUOUS, NOWHERE,
                           "several files could be the main one: %s", candidates.text);
            return fail_with_choices(fileset, &problem, RANKS[rank]);
        }
    }
    return true;
}

static bool fail_without_candidate(FileSet *fileset) {
    Job *job = fileset->job;
    Listing foreign = {0}, all = {0};
    uint32_t file = select_files(fileset, is_unsupported, &foreign);
    Bytes content;
    if (file != NO_INDEX && (!fileset_read(fileset, file, &content) ||
                             !check_renderable(job, fileset_path(fileset, file), content)))
        return false;
    select_files(fileset, is_any, &all);
    if (all.count == 1 && fileset->files.items->kind == FILE_OTHER)
        return job_fail(job, FAULT_UNSUPPORTED, (Place){fileset_path(fileset, 0), 0},
                        "this file is not a scene, a model (%s), or a zip, tar or tar.gz archive; "
                        "send one of those",
                        model_format_names().text);
    return job_fail(
        job, FAULT_AMBIGUOUS, NOWHERE,
        "there is no scene (.scn, .scene) or model (%s) to render; add one. The files are: %s",
        model_format_names().text, all.count ? all.text : "none");
}

static bool choose_unaided(FileSet *fileset, uint32_t *file) {
    if (!choose_only(fileset, file))
        return false;
    for (uint32_t i = 0; *file == NO_INDEX && i < fileset->files.count; i++)
        if (!judge_by_content(fileset, i))
            return false;
    return choose_only(fileset, file) && (*file != NO_INDEX || fail_without_candidate(fileset));
}

static bool choose_wanted(FileSet *fileset, const char *wanted, uint32_t *file) {
    if (!fileset_find(fileset, NOWHERE, bytes_of(wanted), file))
        return false;
    if (*file != NO_INDEX)
        return true;
    Listing candidates = {0};
    FileTest *choices = is_renderable;
    if (select_files(fileset, choices, &candidates) == NO_INDEX)
        select_files(fileset, choices = is_any, &candidates);
    Problem problem;
    problem_format(&problem, FAULT_AMBIGUOUS, NOWHERE,
                   "the main file '%.200s' is not among the files, which are: %s", wanted,
                   candidates.count ? candidates.text : "none");
    return fail_with_choices(fileset, &problem, choices);
}

bool main_file_choose(FileSet *fileset, const char *wanted, MainFile *chosen) {
    uint32_t file = NO_INDEX;
    Bytes content;
    if (!(*wanted ? choose_wanted(fileset, wanted, &file) : choose_unaided(fileset, &file)) ||
        !judge_by_content(fileset, file) || !fileset_read(fileset, file, &content))
        return false;
    FileEntry *entry = &fileset->files.items[file];
    entry->used = true;
    *chosen = (MainFile){file, entry->kind != FILE_MODEL};
    return check_renderable(fileset->job, entry->path, content);
}
