#include "cli/plan.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/paths.h"
#include "cli/work.h"
#include "input/files/model_format.h"
#include "input/files/path.h"

static Job *arena_of(Plan *plan) {
    return &plan->invocation->arena;
}

void plan_begin_job(Plan *plan, const Input *input, Job *job, DiskView *view) {
    Invocation *invocation = plan->invocation;
    job_begin(job, &invocation->budget, NULL, invocation->settings.limits);
    disk_view_begin(view, job, &plan->workspace, input);
    view->options = invocation->options;
    if (!input->named)
        *view->options.main = '\0'; /* it has picked the input from a folder, if anything */
    if (input->obstacle)
        job_fail(job, FAULT_REQUEST, NOWHERE, "%s", input->obstacle);
}

static const char *tidied(Job *arena, const char *path) {
    Path tidy;
    return text_printed(arena, "%s", path_resolve("", bytes_of(path), &tidy) ? tidy.text : path);
}

static bool add_input(Plan *plan, Input input) {
    Job *arena = arena_of(plan);
    input.name = tidied(arena, input.path);
    if (input.name && strlen(input.name) > MAX_NAME_BYTES)
        input.obstacle = text_printed(arena, "the path is longer than %d bytes", MAX_NAME_BYTES);
    return job_continues(arena) && list_push(arena, &plan->inputs, input);
}

static int by_path(const void *left, const void *right) {
    return strcmp(((const Found *)left)->path, ((const Found *)right)->path);
}

static bool add_found(Plan *plan, Input input, const Found *file) {
    FileType type = file_type_by_name(file->path);
    input.path = *file->path ? file->path : ".";
    if (file->error)
        input.obstacle =
            text_printed(arena_of(plan), "can't list the folder: %s", strerror(file->error));
    else if (type.kind == FILE_FOREIGN_MODEL)
        input.obstacle =
            text_printed(arena_of(plan), "%s models are not supported; export it as %s", type.name,
                         model_format_names().text);
    else if (type.kind != FILE_SCENE && type.kind != FILE_MODEL)
        return true;
    return add_input(plan, input);
}

/* Adds the real places of the files that a scene draws or includes. A bad scene is reported when
 * its turn comes to be rendered. */
static bool note_parts(Plan *plan, const Input *scene, NameTable *parts) {
    Job job, *arena = arena_of(plan);
    DiskView view;
    Run run;
    plan_begin_job(plan, scene, &job, &view);
    work_on(plan->invocation, &view, ACTION_LIST_PARTS, &run);
    for (size_t i = 0; i < run.names.count; i++) {
        const char *real = real_path(arena, run.names.items[i]);
        if (real)
            names_add(arena, parts, bytes_of(real));
    }
    job_end(&job);
    return job_continues(arena);
}

static bool is_a(const Input *input, FileKind kind) {
    return !input->obstacle && file_type_by_name(input->path).kind == kind;
}

/* Drops the files that were found in folders and that a scene names. */
static bool drop_parts_of_scenes(Plan *plan) {
    Input *inputs = plan->inputs.items;
    size_t count = plan->inputs.count, kept = 0;
    bool has_found = false;
    for (size_t i = 0; i < count && count > 1 && !has_found; i++)
        has_found = !inputs[i].named;
    NameTable parts = {0};
    for (size_t i = 0; i < count && has_found; i++)
        if (is_a(&inputs[i], FILE_SCENE) && !note_parts(plan, &inputs[i], &parts))
            return false;
    for (size_t i = 0; i < count; i++) {
        bool may_be_part = parts.names.count && !inputs[i].named && !inputs[i].obstacle;
        const char *real = may_be_part ? real_path(arena_of(plan), inputs[i].path) : NULL;
        if (!real || names_find(&parts, bytes_of(real)) == NO_INDEX)
            inputs[kept++] = inputs[i];
    }
    plan->inputs.count = kept;
    return job_continues(arena_of(plan));
}

static bool add_folder(Plan *plan, Input input) {
    Job *arena = arena_of(plan);
    const char *main = plan->invocation->options.main;
    if (*main) {
        input.path = path_join(arena, input.root, main);
        return input.path && add_input(plan, input);
    }
    FoundList found = {0};
    if (!walk_folder(arena, input.root, SIZE_MAX, &found))
        return false;
    if (found.count)
        qsort(found.items, found.count, sizeof *found.items, by_path);
    size_t count_before = plan->inputs.count;
    for (size_t i = 0; i < found.count; i++)
        if (!add_found(plan, input, &found.items[i]))
            return false;
    input.obstacle =
        text_printed(arena_of(plan), "the folder holds no scene (.scn, .scene) and no model (%s)",
                     model_format_names().text);
    return plan->inputs.count > count_before || add_input(plan, input);
}

static bool add_path(Plan *plan, const char *path) {
    Job *arena = arena_of(plan);
    struct stat status;
    int error = stat(path, &status) == 0 ? 0 : errno;
    bool is_folder = !error && S_ISDIR(status.st_mode);
    Input input = {.path = path, .named = !is_folder};
    input.root = is_folder ? tidied(arena, path) : folder_of(arena, path);
    input.real_root = input.root ? real_path(arena, input.root) : NULL;
    if (error)
        input.obstacle = text_printed(arena, "can't read the file: %s", strerror(error));
    return input.real_root && (is_folder ? add_folder(plan, input) : add_input(plan, input));
}

bool plan_inputs(Plan *plan, Invocation *invocation) {
    *plan = (Plan){.invocation = invocation};
    Job *arena = arena_of(plan);
    const char *root = invocation->root ? tidied(arena, invocation->root) : NULL;
    if (!workspace_begin(&plan->workspace, arena, root))
        return false;
    for (size_t i = 0; i < invocation->paths.count; i++)
        if (!add_path(plan, invocation->paths.items[i]))
            return false;
    return drop_parts_of_scenes(plan);
}

/* The input's path below its root, with the picture's extension after its own or in place of it. */
static const char *mirrored(Plan *plan, const Input *input, bool keeps_extension) {
    const char *name = input->path + strlen(input->root);
    Bytes stem = (keeps_extension ? path_without_gz : path_stem)(name + strspn(name, "/"));
    const char *folder = plan->invocation->out_dir;
    const char *file =
        text_printed(arena_of(plan), "%.*s%s", (int)stem.size, stem.data,
                     picture_format_info(plan->invocation->options.format)->extension);
    return file ? path_join(arena_of(plan), folder ? folder : "", file) : NULL;
}

/* Scenes come first, then OBJ and STL, the other models, and the rest. */
static size_t rank_of(const Input *input) {
    size_t rank = 3;
    if (is_a(input, FILE_SCENE))
        return 0;
    if (path_has_extension(input->path, ".obj") || path_has_extension(input->path, ".stl"))
        return 1 + path_has_extension(input->path, ".stl");
    for (const ModelFormat *format = MODEL_FORMATS; format->name; format++)
        for (const char *const *extension = format->extensions; *extension; extension++, rank++)
            if (path_has_extension(input->path, *extension))
                return rank;
    return rank;
}

/* Of link.obj and link.fbx, the first in rank gets link.png, and the other link.fbx.png. */
static bool name_outputs(Plan *plan) {
    Job *arena = arena_of(plan);
    Input *inputs = plan->inputs.items, *end = inputs + plan->inputs.count;
    NameTable plain = {0};
    LIST(size_t) best = {0};
    for (Input *input = inputs; input < end; input++) {
        if (input->obstacle || (input->output = plan->invocation->output))
            continue;
        input->output = mirrored(plan, input, false);
        uint32_t name =
            input->output ? names_add(arena, &plain, bytes_of(input->output)) : NO_INDEX;
        if (name == NO_INDEX || (name >= best.count && !list_push(arena, &best, SIZE_MAX)))
            return false;
        if (rank_of(input) < best.items[name])
            best.items[name] = rank_of(input);
    }
    for (Input *input = inputs; best.count && input < end; input++)
        if (!input->obstacle &&
            rank_of(input) > best.items[names_find(&plain, bytes_of(input->output))])
            input->output = mirrored(plan, input, true);
    return job_continues(arena);
}

static void note_clash(Job *arena, Input *input, const Input *other) {
    if (!input->obstacle)
        input->obstacle =
            text_printed(arena, "%s would also be the picture of %s; rename one, or use -o",
                         input->output, other->path);
}

bool plan_outputs(Plan *plan) {
    Job *arena = arena_of(plan);
    NameTable *outputs = &plan->workspace.outputs;
    Input *inputs = plan->inputs.items;
    if (!name_outputs(plan))
        return false;
    size_t kept = 0, *claimants = job_alloc(arena, plan->inputs.count, sizeof *claimants);
    for (size_t i = 0; i < plan->inputs.count && job_continues(arena); i++) {
        Input *input = memmove(&inputs[kept++], &inputs[i], sizeof *input);
        if (input->obstacle)
            continue;
        input->real_output = real_path(arena, input->output);
        size_t known = outputs->names.count;
        uint32_t index =
            input->real_output ? names_add(arena, outputs, bytes_of(input->real_output)) : NO_INDEX;
        if (index == known) {
            claimants[index] = kept - 1;
        } else if (index != NO_INDEX && strcmp(inputs[claimants[index]].name, input->name) == 0) {
            kept--; /* named twice */
        } else if (index != NO_INDEX) {
            note_clash(arena, &inputs[claimants[index]], input);
            note_clash(arena, input, &inputs[claimants[index]]);
        }
    }
    plan->inputs.count = kept;
    plan->workspace.readers =
        job_calloc(arena, outputs->names.count, sizeof *plan->workspace.readers);
    return job_continues(arena);
}
