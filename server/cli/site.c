#include "cli/site.h"

#include <unistd.h>

#include "catalog/batch.h"
#include "catalog/dependencies.h"
#include "catalog/paths.h"
#include "json.h"

/* Saving takes at most a twentieth of the time, however large the manifest. */
static const double LEAST_SECONDS_BETWEEN_SAVES = 1, WORK_FOR_A_SAVE = 20;

static const char *in_site(const Site *site, Job *job, const char *name) {
    const char *folder = site->invocation->wanted.out_dir;
    return path_join(job, folder ? folder : "", name);
}

static bool index_entries(Site *site, const char *array) {
    Job *arena = site->catalog->arena;
    const cJSON *entry;
    cJSON_ArrayForEach(entry, json_member(site->earlier, array)) {
        const char *picture = json_string(entry, "picture");
        if (*picture && names_add(arena, &site->pictures, bytes_of(picture)) == site->entries.count)
            (void)list_push(arena, &site->entries, entry);
    }
    return job_continues(arena);
}

/* Finds a name as JSON spells it. */
static uint32_t find_name(const NameTable *table, const char *name) {
    if (is_utf8(bytes_of(name)))
        return names_find(table, bytes_of(name));
    cJSON *spelled = json_text(name);
    uint32_t index = spelled ? names_find(table, bytes_of(spelled->valuestring)) : NO_INDEX;
    cJSON_Delete(spelled);
    return index;
}

static bool picture_is_as_drawn(const char *path, const cJSON *entry) {
    Digest digest = digest_of_file(DISK.open(&DISK, path, &(size_t){0}));
    return *digest.text && strcmp(digest.text, json_string(entry, "picture_sha256")) == 0;
}

static void check_input(void *context, DiskView *view) {
    const Site *site = context;
    Input *input = view->input;
    uint32_t index = input->obstacle ? NO_INDEX : find_name(&site->pictures, input->picture);
    const cJSON *entry = index == NO_INDEX ? NULL : site->entries.items[index];
    input->unchanged = entry && strcmp(json_string(entry, "model"), input->key) == 0 &&
                       dependencies_hold(site->catalog, view, entry) && !view->output_is_source &&
                       picture_is_as_drawn(input->output, entry);
    if (input->unchanged)
        input->entry = json_line(site->catalog->arena, entry);
}

/* A manifest may say anything, so this is the one way from it to a file that may be removed. */
static const char *own_picture(const Site *site, const char *picture) {
    Job *arena = site->catalog->arena;
    const char *path = path_is_inside(picture) ? in_site(site, arena, picture) : NULL;
    const char *folder = path ? in_site(site, arena, ".") : NULL;
    if (!folder || occupant_of(path) != OCCUPANT_OURS)
        return NULL;
    const char *real = real_path(arena, path), *real_folder = real_path(arena, folder);
    return real && real_folder && lies_within(real, real_folder) ? real : NULL;
}

static bool is_gone(const Site *site, const char *model) {
    const Catalog *catalog = site->catalog;
    for (size_t i = 0; i < catalog->sources.count; i++) {
        const Source *source = &catalog->sources.items[i];
        const char *path = path_join(catalog->arena, source->folder, model);
        if (!path || volume_type_at(source->volume, catalog->arena, path) != NODE_NONE)
            return false;
    }
    return catalog->sources.count && !catalog->has_gaps;
}

static bool add_leftover(Site *site, const cJSON *entry, const Input *heir) {
    Job *arena = site->catalog->arena;
    const char *model = json_string(entry, "model");
    cJSON *leftover = cJSON_CreateObject();
    bool whole = json_add(leftover, "model", json_text(model)) &&
                 json_add(leftover, "picture", json_text(json_string(entry, "picture")));
    ManifestLine line = {model, json_line(arena, whole ? leftover : NULL)};
    cJSON_Delete(leftover);
    return line.json && list_push(arena, &site->leftovers,
                                  ((Leftover){line, json_string(entry, "picture"), heir}));
}

static const Input *input_for(const Site *site, const char *model) {
    uint32_t index = names_find(&site->models, bytes_of(model));
    return index == NO_INDEX ? NULL : site->inputs.items[index];
}

/* A run on single files updates the manifest, and one on folders takes its place. */
static bool keep_earlier(Site *site, const cJSON *entry, const Input *heir) {
    Job *arena = site->catalog->arena;
    const char *model = json_string(entry, "model");
    if ((heir && heir->unchanged) || !own_picture(site, json_string(entry, "picture")))
        return job_continues(arena);
    if (heir || site->catalog->has_folders || !json_member(entry, "fingerprint") ||
        input_for(site, model) || is_gone(site, model))
        return add_leftover(site, entry, heir);
    return list_push(arena, &site->others, ((ManifestLine){model, json_line(arena, entry)})) &&
           job_continues(arena);
}

static bool sort_out_earlier(Site *site) {
    const Catalog *catalog = site->catalog;
    Job *arena = catalog->arena;
    const Input **heirs = job_calloc(arena, site->entries.count, sizeof(const Input *));
    if (!heirs)
        return false;
    for (size_t i = 0; i < catalog->inputs.count; i++) {
        const Input *input = &catalog->inputs.items[i];
        uint32_t index = input->picture ? find_name(&site->pictures, input->picture) : NO_INDEX;
        if (index != NO_INDEX)
            heirs[index] = input;
        if (names_add(arena, &site->models, bytes_of(input->key)) == site->inputs.count)
            (void)list_push(arena, &site->inputs, input);
    }
    for (size_t i = 0; i < site->entries.count && job_continues(arena); i++)
        keep_earlier(site, site->entries.items[i], heirs[i]);
    return job_continues(arena);
}

bool site_open(Site *site, const Invocation *invocation, Catalog *catalog) {
    Job *arena = catalog->arena;
    *site = (Site){.invocation = invocation, .catalog = catalog};
    if (invocation->wanted.output)
        return true;
    site->manifest =
        (SiteFile){.path = in_site(site, arena, MANIFEST_NAME),
                   .kept = invocation->manifest || invocation->gallery || invocation->prune};
    site->gallery =
        (SiteFile){.path = in_site(site, arena, GALLERY_NAME), .kept = invocation->gallery};
    if (!job_continues(arena) || !site_read_manifest(arena, &site->manifest, &site->earlier))
        return false;
    if (!site->manifest.kept)
        return true;
    Batch check;
    return site_read_file(arena, &site->gallery, GALLERY_START) && index_entries(site, "models") &&
           index_entries(site, "leftovers") &&
           (invocation->force || !site->entries.count ||
            (batch_begin(&check, catalog, (Step){.attempt = check_input, .context = site}) &&
             batch_run(&check))) &&
           sort_out_earlier(site);
}

bool site_save(Site *site) {
    if (!site->manifest.kept)
        return true;
    Job *arena = site->catalog->arena;
    double start = clock_seconds();
    ManifestExtras extras = {.others = site->others};
    for (size_t i = 0; i < site->leftovers.count; i++) {
        const Leftover *leftover = &site->leftovers.items[i];
        if (!(leftover->heir && has_picture(leftover->heir)))
            (void)list_push(arena, &extras.leftovers, leftover->line);
    }
    Bytes manifest = {0}, page = {0};
    bool saved = manifest_print(site->catalog, &extras, &manifest) &&
                 site_write_file(arena, &site->manifest, manifest) &&
                 (!site->gallery.kept || (gallery_print(arena, manifest, &page) &&
                                          site_write_file(arena, &site->gallery, page)));
    job_free(arena, manifest.data);
    job_free(arena, page.data);
    job_free(arena, extras.leftovers.items);
    double now = clock_seconds();
    site->next_save = now + fmax(LEAST_SECONDS_BETWEEN_SAVES, WORK_FOR_A_SAVE * (now - start));
    return saved;
}

void site_checkpoint(Site *site) {
    if (clock_seconds() >= site->next_save)
        site_save(site);
}

/* It must also be named after its model, and be nothing that this run writes or reads. */
static bool prune_one(const Site *site, const Leftover *leftover) {
    const Workspace *workspace = &site->catalog->workspace;
    const char *model = leftover->line.model;
    const Input *input = input_for(site, model);
    Bytes stem = path_stem(model);
    if (leftover->heir || strncmp(leftover->picture, stem.data, stem.size) != 0 ||
        !(input ? has_picture(input) : is_gone(site, model)))
        return false;
    const char *real = own_picture(site, leftover->picture);
    if (!real || names_find(&workspace->outputs, bytes_of(real)) != NO_INDEX ||
        names_find(&workspace->digested, bytes_of(real)) != NO_INDEX)
        return false;
    return unlink(real) == 0;
}

bool site_prune(Site *site) {
    size_t kept = 0;
    for (size_t i = 0; i < site->leftovers.count; i++)
        if (!prune_one(site, &site->leftovers.items[i]))
            site->leftovers.items[kept++] = site->leftovers.items[i];
    site->pruned = site->leftovers.count - kept;
    site->leftovers.count = kept;
    return job_continues(site->catalog->arena);
}

void site_close(Site *site) {
    cJSON_Delete(site->earlier);
}
