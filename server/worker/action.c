#include "worker/action.h"

#include <stdio.h>
#include <stdlib.h>

#include "json.h"
#include "upload/upload.h"
#include "worker/channel.h"

static bool send_report(Job *job, const Report *report) {
    Bytes text;
    if (!json_print_report(job, report, &text))
        return false;
    channel_send(MESSAGE_JSON, 0, text);
    return true;
}

static bool inspect(Job *job, const FileSource *source, const Options *options) {
    Report report;
    return raypost_inspect(job, source, options, &report) && send_report(job, &report);
}

static void send_file(const char *path, Bytes content) {
    channel_send(MESSAGE_NAME, 0, bytes_of(path));
    channel_send(MESSAGE_FILE, 0, content);
}

static bool send_option(Job *job, Bytes name, Bytes value) {
    if (memchr(name.data, '\0', name.size) || memchr(value.data, '\0', value.size))
        return job_fail(job, FAULT_OPTION, NOWHERE,
                        "an option holds a zero byte; send a file with its file name");
    channel_send(MESSAGE_NAME, 0, name);
    channel_send(MESSAGE_NAME, 0, value);
    return true;
}

static bool read_rules(Job *job, const FileSource *source) {
    RuleTexts rules = {0};
    if (!collection_read_rules(job, source, &rules))
        return false;
    for (size_t i = 0; i < rules.count; i++) {
        const RuleText *rule = &rules.items[i];
        char line[24];
        snprintf(line, sizeof line, "%zu", rule->line);
        Bytes words[RULE_WORDS] = {bytes_of(line), rule->pattern, rule->name, rule->value};
        for (size_t word = 0; word < RULE_WORDS; word++)
            channel_send(MESSAGE_NAME, 0, words[word]);
    }
    return true;
}

static bool list_parts(Job *job, const FileSource *source) {
    NameList parts = {0};
    scene_list_parts(job, source, &parts);
    for (size_t i = 0; i < parts.count; i++)
        channel_send(MESSAGE_NAME, 0, bytes_of(parts.items[i]));
    return job_continues(job);
}

static bool send_roles(Job *job, const Report *report) {
    cJSON *object = cJSON_CreateObject();
    char *text = json_add_roles(object, report) ? cJSON_PrintUnformatted(object) : NULL;
    cJSON_Delete(object);
    if (!text)
        return job_fail(job, FAULT_BUSY, NOWHERE, "the machine has no memory to spare; try again");
    channel_send(MESSAGE_JSON, 0, bytes_of(text));
    free(text);
    return true;
}

bool action_compare(Job *job, const Kernel *kernel, Action action, const FileSource *earlier,
                    const FileSource *later, const Options *options) {
    DrawWhen when = action == ACTION_COMPARE           ? DRAW_NEVER
                    : action == ACTION_DIFF_IF_CHANGED ? DRAW_IF_CHANGED
                                                       : DRAW_ALWAYS;
    DiffResult result;
    if (!raypost_diff(job, kernel, earlier, later, options, when, &result))
        return false;
    channel_send(MESSAGE_DIFFERENCE, 0, BYTES_OF_VALUE(result.difference));
    if (result.picture.size)
        channel_send(MESSAGE_PICTURE, 0, result.picture);
    return action != ACTION_RENDER_WITH_ROLES || send_roles(job, &result.report);
}

bool action_on_files(Job *job, const Kernel *kernel, Action action, const FileSource *source,
                     const Options *options) {
    if (action == ACTION_INSPECT)
        return inspect(job, source, options);
    if (action == ACTION_LIST_PARTS)
        return list_parts(job, source);
    if (action == ACTION_UNPACK)
        return collection_unpack(job, source, send_file);
    if (action == ACTION_READ_RULES)
        return read_rules(job, source);
    if (*options->against)
        return action_compare(job, kernel, action, NULL, source, options);
    Report report, *wanted = action == ACTION_RENDER ? NULL : &report;
    Bytes picture;
    if (!raypost_inspect_and_render(job, kernel, source, options, wanted, &picture))
        return false;
    channel_send(MESSAGE_PICTURE, 0, picture);
    return !wanted || (action == ACTION_RENDER_WITH_ROLES ? send_roles : send_report)(job, wanted);
}

static void blame_how_it_was_sent(Problem *problem, Bytes content_type, Bytes body) {
    if (problem->fault != FAULT_CONTENT && problem->fault != FAULT_UNSUPPORTED &&
        problem->fault != FAULT_AMBIGUOUS)
        return;
    const char *advice = upload_advice(content_type, body);
    if (advice)
        problem_format(problem, problem->fault, NOWHERE, "%s", advice);
}

bool action_on_upload(Job *job, const Kernel *kernel, Action action, Bytes content_type, Bytes body,
                      const Options *options) {
    Upload upload = {.options = *options,
                     .take_option = action == ACTION_UNPACK ? send_option : NULL};
    double start = job_clock(job);
    if (!upload_read(job, content_type, body, &upload))
        return false;
    double splitting = job_clock(job) - start;
    FileSource source = upload_source(&upload);
    bool done = action_on_files(job, kernel, action, &source, &upload.options);
    job->progress.seconds[PHASE_PARSE] += splitting;
    if (!done)
        blame_how_it_was_sent(&job->problem, content_type, body);
    return done;
}
