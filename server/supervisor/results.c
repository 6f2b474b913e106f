#include "supervisor/results.h"

#include <string.h>
#include <unistr.h>

static bool is_json_object(Bytes text) {
    for (size_t i = 0; i < text.size; i++)
        if ((unsigned char)text.data[i] < ' ' && text.data[i] != '\t' && text.data[i] != '\n')
            return false;
    size_t size = text.size - (text.size && text.data[text.size - 1] == '\n');
    return size > 2 && text.data[0] == '{' && text.data[size - 1] == '}' &&
           !u8_check((const uint8_t *)text.data, size);
}

static bool is_picture(Bytes file) {
    return file_type_by_signature(file).kind == FILE_IMAGE;
}

static bool take_file(Attempt *attempt, Bytes content) {
    Run *run = attempt->run;
    if (run->action != ACTION_UNPACK || !run->names.count ||
        run->files.count == attempt->job->limits.max_files)
        return attempt_reject(attempt, "file");
    SourceFile file = {run->names.items[--run->names.count], ROLE_FILE, content};
    return list_push(attempt->job, &run->files, file);
}

bool results_take_output(Attempt *attempt, Message message) {
    Job *job = attempt->job;
    Run *run = attempt->run;
    char *data = job_alloc(job, message.size + (message.size < SIZE_MAX), 1);
    if (!data || !attempt_receive(attempt, data, message.size))
        return false;
    data[message.size] = '\0';
    if (message.kind == MESSAGE_NAME)
        return list_push(job, &run->names, data);
    Bytes output = {data, message.size};
    if (message.kind == MESSAGE_FILE)
        return take_file(attempt, output);
    if (message.kind == MESSAGE_PICTURE)
        return is_picture(output) ? list_push(job, &run->pictures, output)
                                  : attempt_reject(attempt, "picture");
    return is_json_object(output) ? list_push(job, &run->documents, output)
                                  : attempt_reject(attempt, "report");
}

static bool is_sound(const ModelSize *size) {
    return isfinite(vec3_length(size->dimensions) + size->unit);
}

bool results_take_difference(Attempt *attempt, Message message) {
    Difference *found = &attempt->run->difference;
    if (message.size != sizeof *found)
        return attempt_reject(attempt, "difference");
    attempt->run->has_difference = true;
    return attempt_receive(attempt, found, sizeof *found) &&
           ((is_sound(&found->before) && is_sound(&found->after) &&
             isfinite(found->added_area + found->removed_area + found->recolored_area +
                      found->hidden_area)) ||
            attempt_reject(attempt, "difference"));
}

bool results_take_warning(Attempt *attempt, Message message) {
    char file[MAX_NAME_BYTES + 1 + MAX_DETAIL_BYTES];
    if (message.size >= sizeof file || attempt->job->warning_count >= MAX_WARNINGS_KEPT)
        return attempt_reject(attempt, "warning");
    if (!attempt_receive(attempt, file, message.size))
        return false;
    file[message.size] = '\0';
    size_t file_size = strlen(file);
    if (file_size == message.size)
        return attempt_reject(attempt, "warning");
    Place place = {file_size ? file : NULL, message.number};
    return job_warn(attempt->job, place, "%s", file + file_size + 1);
}

#define TERMINATE(text) ((text)[sizeof(text) - 1] = '\0')

/* The worker can write to the page at any time, so the checks are made on a copy. */
static bool take_problem(const Attempt *attempt, const Problem *theirs) {
    Problem problem;
    memcpy(&problem, theirs, sizeof problem);
    TERMINATE(problem.file);
    TERMINATE(problem.detail);
    TERMINATE(problem.option);
    TERMINATE(problem.option_value);
    problem.lacks_line_ends = *(const char *)&problem.lacks_line_ends != 0;
    if ((unsigned)problem.fault > FAULT_CANCELLED || (unsigned)problem.limit >= LIMIT_COUNT)
        return attempt_reject(attempt, "error");
    return job_fail_with(attempt->job, &problem);
}

static bool has_all_outputs(const Run *run) {
    bool has_roles = run->action == ACTION_RENDER_WITH_ROLES;
    const Bytes *json = run->documents.items;
    if (run->action == ACTION_RENDER_WITH_REPORT)
        return run->pictures.count == 1 && run->documents.count == 1;
    bool has_picture =
        has_roles || run->action == ACTION_RENDER || run->action == ACTION_DIFF ||
        (run->action == ACTION_DIFF_IF_CHANGED && difference_found(&run->difference));
    return run->pictures.count == has_picture && (run->has_difference || !run->earlier_broker) &&
           run->documents.count == (has_roles || run->action == ACTION_INSPECT) &&
           !(has_roles && memchr(json->data, '\n', json->size));
}

bool results_take_end(Attempt *attempt, Message message) {
    Job *job = attempt->job;
    const Job *theirs = &attempt->worker->page->job;
    attempt->ended = true;
    if (*(const volatile Fault *)&theirs->problem.fault != FAULT_NONE)
        return take_problem(attempt, &theirs->problem);
    if (job->warning_count == MAX_WARNINGS_KEPT && message.number < SIZE_MAX / 2)
        job->warning_count += message.number;
    return has_all_outputs(attempt->run) || attempt_reject(attempt, "result");
}
