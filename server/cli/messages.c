#include "cli/messages.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "escape.h"
#include "flags.h"
#include "remedy.h"

enum { SHOWN_OF_A_KIND = 3 };

typedef struct WarningKind {
    const char *example;
    size_t shown, folded;
} WarningKind;

typedef enum { LEVEL_ERROR, LEVEL_WARNING, LEVEL_NOTE } Level;

static bool is_in_actions(void) {
    const char *value = getenv("GITHUB_ACTIONS");
    return value && strcmp(value, "true") == 0;
}

static void write_encoded(const char *text, const char *reserved) {
    char *safe = escape_copy(text, ESCAPE_TERMINAL);
    for (const char *at = safe ? safe : ""; *at; at++)
        fprintf(stderr, strchr(reserved, *at) ? "%%%02X" : "%c", *at);
    free(safe);
}

static void annotate(Level level, const char *file, size_t line, const char *text) {
    fprintf(stderr, "::%s file=", level == LEVEL_ERROR ? "error" : "warning");
    write_encoded(file, "%:,");
    if (line)
        fprintf(stderr, ",line=%zu", line);
    fputs("::", stderr);
    write_encoded(text, "%");
    fputc('\n', stderr);
}

/* A CI runner would take a line that starts with `::` for a command. */
static void print_line(Level level, const char *file, size_t line, const char *text) {
    static const char *const LABELS[] = {"", "warning: ", "note: "};
    if (strstr(file, "::") && *file != '/')
        fputs("./", stderr);
    escape_write(stderr, file, ESCAPE_TERMINAL);
    if (line)
        fprintf(stderr, ":%zu", line);
    fprintf(stderr, ": %s", LABELS[level]);
    escape_write(stderr, text, ESCAPE_TERMINAL);
    fputc('\n', stderr);
    if (level != LEVEL_NOTE && is_in_actions())
        annotate(level, file, line, text);
}

/* A file in an archive is shown below the archive's path. */
static void print_message(const Input *input, Place place, Level level, const char *text) {
    bool elsewhere = place.file && *place.file && strcmp(place.file, input->name) != 0;
    const char *archive = elsewhere && file_type_by_name(input->path).kind == FILE_ARCHIVE
                              ? input->path
                              : input->archive;
    char file[4 * MAX_NAME_BYTES];
    snprintf(file, sizeof file, "%s%s%s", archive ? archive : "", archive ? "/" : "",
             elsewhere ? place.file : input->path);
    print_line(level, file, place.line, text);
}

static void print_withheld(const DiskView *view) {
    if (view->withheld)
        print_message(view->input, NOWHERE, LEVEL_NOTE, view->withheld);
}

/* The text without its numbers, and without what it quotes. */
static Bytes kind_of(const char *text, char kind[MAX_DETAIL_BYTES]) {
    size_t size = 0;
    for (const char *at = text; *at && size < MAX_DETAIL_BYTES; at++) {
        const char *closing = *at == '\'' && (at == text || !isalpha((unsigned char)at[-1]))
                                  ? strchr(at + 1, '\'')
                                  : NULL;
        if (closing)
            at = closing;
        else if (!isdigit((unsigned char)*at))
            kind[size++] = *at;
    }
    return (Bytes){kind, size};
}

static bool folds(Folding *folding, const char *text) {
    Job *arena = folding->arena;
    char buffer[MAX_DETAIL_BYTES];
    uint32_t index = names_add_copy(arena, &folding->kinds, kind_of(text, buffer));
    if (index == folding->counts.count)
        (void)list_push(arena, &folding->counts,
                        (WarningKind){.example = job_string(arena, bytes_of(text))});
    if (!job_continues(arena))
        return false;
    WarningKind *kind = &folding->counts.items[index];
    if (kind->shown == SHOWN_OF_A_KIND || names_find(&folding->shown, bytes_of(text)) != NO_INDEX)
        return ++kind->folded;
    kind->shown++;
    names_add_copy(arena, &folding->shown, bytes_of(text));
    return false;
}

void print_warnings(const DiskView *view, Folding *folding) {
    const Job *job = view->job;
    size_t shown = 0;
    for (size_t i = 0; i < job_warnings_kept(job); i++) {
        if (folding && folds(folding, job->warnings[i].text))
            continue;
        print_message(view->input, job->warnings[i].place, LEVEL_WARNING, job->warnings[i].text);
        shown++;
    }
    if (shown && job->warning_count > MAX_WARNINGS_KEPT) {
        char rest[64];
        snprintf(rest, sizeof rest, "and %zu more", job->warning_count - MAX_WARNINGS_KEPT);
        print_message(view->input, NOWHERE, LEVEL_WARNING, rest);
    }
    if (shown)
        print_withheld(view);
}

void print_folded(const Folding *folding) {
    for (size_t i = 0; i < folding->counts.count; i++) {
        const WarningKind *kind = &folding->counts.items[i];
        if (kind->folded)
            complain("%zu more warning%s like: %s", kind->folded, plural(kind->folded),
                     kind->example);
    }
}

static Explanation explain(const Problem *problem) {
    Explanation explanation = explanation_start(problem);
    if (*problem->option_value)
        explanation_add(&explanation, ", or pass --%s %s", problem->option, problem->option_value);
    else if (*problem->option)
        explanation_add(&explanation, "; choose with --%s", problem->option);
    return explanation;
}

void print_failure(const DiskView *view) {
    const Problem *problem = &view->job->problem;
    print_message(view->input, (Place){problem->file, problem->line}, LEVEL_ERROR,
                  explain(problem).text);
    if (problem->fault == FAULT_MISSING_FILE || problem->fault == FAULT_WARNING)
        print_withheld(view);
}

void print_problem(const Problem *problem) {
    if (*problem->file)
        print_line(LEVEL_ERROR, problem->file, problem->line, explain(problem).text);
    else
        complain("%s", explain(problem).text);
}

void print_skipped(const Catalog *catalog) {
    Explanation formats = {""};
    size_t count = 0;
    for (size_t i = 0; i < catalog->skipped.count; i++) {
        const Skipped *skipped = &catalog->skipped.items[i];
        explanation_add(&formats, "%s%zu %s", i ? ", " : "", skipped->count, skipped->format);
        count += skipped->count;
    }
    if (count)
        complain("skipped %zu file%s that raypost doesn't read: %s", count, plural(count),
                 formats.text);
}

int exit_status_of(const Job *job) {
    return !job->failed                         ? EXIT_SUCCESS
           : job->problem.fault == FAULT_OPTION ? EXIT_USAGE
                                                : EXIT_FAILURE;
}
