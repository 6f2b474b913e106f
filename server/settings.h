/* The settings of a process. One table defines them as flags, as environment variables
 * (--max-upload is RAYPOST_MAX_UPLOAD) and in the help. A flag wins over its variable. */
#pragma once

#include <stdio.h>

#include "base/job.h"

enum { MAX_ORIGINS = 32 };

typedef struct {
    const char *lists[MAX_ORIGINS]; /* each holds origins, separated by commas */
    size_t count;
} Origins;

typedef struct {
    size_t workers, max_memory;
    Limits limits;

    const char *host;
    size_t port;

    size_t max_upload, queue, max_connections;
    double time_limit, catalog_time_limit, queue_timeout, upload_timeout, idle_timeout, drain_delay,
        drain_timeout;
    const char *token_file;
    bool allow_anonymous;
    Origins allow_origin;

    bool help; /* settings_read met --help */
} Settings;

/* Which settings a command has. */
typedef enum {
    SCOPE_JOBS = 1,    /* workers, max_memory, time_limit and limits */
    SCOPE_ADDRESS = 2, /* host and port */
    SCOPE_SERVICE = 4, /* the rest */
    SCOPE_ALL = SCOPE_JOBS | SCOPE_ADDRESS | SCOPE_SERVICE,
} Scope;

/* The defaults, and over them the environment. False after a complaint. */
bool settings_begin(Settings *settings, Scope scope);

bool settings_have_flag(Scope scope, const char *argument);

/* Applies the flag at `**cursor`, and moves the cursor as flag_value does. False after a complaint,
 * which an unknown flag gets too. */
bool settings_take_flag(Settings *settings, Scope scope, char ***cursor);

void settings_print_help(FILE *out, Scope scope);

/* All of the above, for a command that takes nothing but settings. False after a complaint, or
 * after printing the usage and the flags for --help. */
bool settings_read(Settings *settings, Scope scope, char **arguments, const char *usage);
