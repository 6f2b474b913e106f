/* The request holds a place among the catalogues, and each of its jobs goes through admission like
 * a single request, behind any that is waiting. */
#include "http/catalog.h"

#include "catalog/batch.h"
#include "catalog/entry.h"
#include "catalog/manifest.h"
#include "http/problem.h"
#include "http/work.h"
#include "worker/loader.h"

struct CatalogRequest {
    FrontEnd front;
    Request *request;
    CatalogOptions options;
    bool skips_failed;

    Catalog catalog;
    Bytes *pictures;       /* of each input */
    const char **failures; /* the same, as JSON */
    size_t failure_count;
};

static bool run_job(FrontEnd *front, Run *run) {
    Request *request = ((CatalogRequest *)front)->request;
    Admission *admission = &request->service->admission;
    Turn turn = {.admission = admission, .ticket = {.job = run->job, .whole = &request->job}};
    return admission_join(admission, &turn.ticket, TIER_SHORT) &&
           work_take_turn(&turn, &request->service->workers, run);
}

bool catalog_request_begin(Request *request) {
    request->catalog = job_alloc(&request->job, 1, sizeof(CatalogRequest));
    if (request->catalog)
        *request->catalog = (CatalogRequest){
            .front = {.runners = request->service->settings.workers, .run = run_job},
            .request = request};
    return request->catalog;
}

bool catalog_request_set(Request *request, Bytes name, Bytes value) {
    CatalogRequest *own = request->catalog;
    if (!bytes_equal(name, bytes_of("failed")))
        return catalog_options_set(&request->job, &own->options, name, value);
    if (value.size)
        own->skips_failed = bytes_equal(value, bytes_of("skip"));
    return own->skips_failed || !value.size || bytes_equal(value, bytes_of("fail")) ||
           job_fail(&request->job, FAULT_OPTION, NOWHERE, "failed must be fail or skip");
}

/* What a catalogue keeps for minutes must leave room for single requests. */
static bool has_room(Request *request) {
    return request->job.bytes_held <= request->service->settings.max_memory / 2 ||
           job_fail_limit(&request->job, LIMIT_MEMORY, NOWHERE,
                          "a catalogue's files and pictures may take half of the memory, and these "
                          "take more; send fewer models, or ask for smaller pictures");
}

static bool unpack(Request *request) {
    Run *run = work_prepare(request, ACTION_UNPACK);
    body_leave_share(&request->body);
    bool done = run_in_worker(&request->service->workers, run);
    body_clear(&request->job, &request->body);
    for (size_t i = 0; done && i + 1 < run->names.count; i += 2)
        done = catalog_request_set(request, bytes_of(run->names.items[i]),
                                   bytes_of(run->names.items[i + 1]));
    return done && has_room(request);
}

static bool plan(CatalogRequest *own) {
    Request *request = own->request;
    Job *job = &request->job;
    Catalog *catalog = &own->catalog;
    if (!catalog_begin(catalog, job, job->budget, &own->options, &own->front))
        return false;
    catalog->admits_none = true;
    if (!catalog_add_unpacked(catalog, &request->run, NULL) || !catalog_drop_parts(catalog) ||
        !catalog_name_pictures(catalog))
        return false;
    if (!catalog->inputs.count)
        return job_fail(job, FAULT_AMBIGUOUS, NOWHERE,
                        "there is no scene (.scn, .scene) or model (%s) to render; add one",
                        model_format_names().text);
    own->pictures = job_calloc(job, catalog->inputs.count, sizeof(Bytes));
    own->failures = job_calloc(job, catalog->inputs.count, sizeof(const char *));
    return job_continues(job);
}

static size_t index_of(const CatalogRequest *own, const DiskView *view) {
    return (size_t)(view->input - own->catalog.inputs.items);
}

static void draw(void *context, DiskView *view) {
    CatalogRequest *own = context;
    Bytes picture;
    if (entry_draw(&own->catalog, view, &picture) && has_room(own->request))
        own->pictures[index_of(own, view)] =
            (Bytes){job_string(&own->request->job, picture), picture.size};
}

static void note_failure(CatalogRequest *own, const DiskView *view) {
    const Problem *problem = &view->job->problem;
    cJSON *failure = cJSON_CreateObject();
    bool whole = json_add(failure, "model", json_text(view->input->key)) &&
                 problem_add_members(failure, problem, refusal_for(problem->fault).code);
    own->failures[index_of(own, view)] = json_line(&own->request->job, whole ? failure : NULL);
    own->failure_count++;
    cJSON_Delete(failure);
}

/* A busy server is no fault of a model's, and must not pass for one under failed=skip. */
static void conclude(void *context, DiskView *view) {
    CatalogRequest *own = context;
    Request *request = own->request;
    const Job *job = view->job;
    entry_conclude(&own->catalog, view);
    if (job->problem.fault == FAULT_BUSY)
        job_fail_with(&request->job, &job->problem);
    else if (job->failed)
        note_failure(own, view);
    for (int phase = 0; phase < PHASE_COUNT; phase++)
        request->cost.seconds[phase] += job->progress.seconds[phase];
    request->cost.rays += job->progress.rays;
    request->job.progress.done++;
}

static bool draw_all(CatalogRequest *own) {
    Request *request = own->request;
    size_t count = own->catalog.inputs.count;
    Progress *progress = &request->job.progress;
    progress->done = 0;
    progress->total = count;
    progress->phase = PHASE_RENDER;
    Batch batch;
    if (!batch_begin(&batch, &own->catalog, (Step){draw, conclude, own}) || !batch_run(&batch))
        return false;
    return !own->failure_count || own->skips_failed ||
           request_refuse(request, REFUSE_MODELS,
                          "%zu of %zu models failed; mend them, or set the option failed=skip",
                          own->failure_count, count);
}

static bool pack(CatalogRequest *own, Bytes *zip) {
    const Catalog *catalog = &own->catalog;
    Job *job = catalog->arena;
    ZipFile *files = job_alloc(job, catalog->inputs.count + 2, sizeof *files);
    if (!files)
        return false;
    job->load_library = loader_load;
    size_t count = 2;
    files[0].name = MANIFEST_NAME;
    files[1].name = GALLERY_NAME;
    for (size_t i = 0; i < catalog->inputs.count; i++)
        if (own->pictures[i].data)
            files[count++] = (ZipFile){catalog->inputs.items[i].picture, own->pictures[i]};
    const Run *unpacked = &own->request->run;
    for (size_t i = 0; i < unpacked->files.count; i++)
        job_free(job, unpacked->files.items[i].content.data);
    return manifest_print(catalog, &(ManifestExtras){0}, &files[0].content) &&
           gallery_print(job, files[0].content, &files[1].content) &&
           zip_pack(job, files, count, zip);
}

bool catalog_request_run(Request *request, Bytes *zip) {
    CatalogRequest *own = request->catalog;
    Admission *admission = &request->service->admission;
    Ticket *ticket = &request->turn.ticket;
    bool done = admission_wait(admission, ticket) && unpack(request) && plan(own) &&
                draw_all(own) && pack(own, zip);
    admission_leave(admission, ticket);
    request->cost.queued = ticket->seconds[TICKET_WAITING];
    return done;
}

CatalogCounts catalog_request_counts(const Request *request) {
    const Catalog *catalog = &request->catalog->catalog;
    CatalogCounts counts = {catalog->inputs.count, request->catalog->failure_count, 0};
    for (size_t i = 0; i < catalog->skipped.count; i++)
        counts.skipped += catalog->skipped.items[i].count;
    return counts;
}

bool catalog_request_add_failures(const Request *request, cJSON *problem) {
    const CatalogRequest *own = request->catalog;
    if (!own || !own->failure_count || request->refusal.status != REFUSE_MODELS.status)
        return true;
    cJSON *failures = cJSON_AddArrayToObject(problem, "failures");
    for (size_t i = 0; i < own->catalog.inputs.count; i++)
        if (own->failures[i] && !json_add(failures, NULL, cJSON_CreateRaw(own->failures[i])))
            return false;
    return true;
}
