#include "settings.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "flags.h"
#include "machine.h"

typedef enum { COUNT, SIZE, SECONDS, TEXT, SWITCH, ORIGINS } Kind;

typedef struct {
    const char *name;
    Scope scope;
    Kind kind;
    size_t offset;
    double least, most;
    const char *help;
} Setting;

#define AT(field) offsetof(Settings, field)
#define ENORMOUS 0x1p52

static const Setting TABLE[] = {
    {"host", SCOPE_ADDRESS, TEXT, AT(host), 0, 0, "The server's address"},
    {"port", SCOPE_ADDRESS, COUNT, AT(port), 0, 65535, "Its port; 0 picks a free one"},
    {"token-file", SCOPE_SERVICE, TEXT, AT(token_file), 0, 0,
     "A file with the bearer token (or set RAYPOST_TOKEN)"},
    {"allow-anonymous", SCOPE_SERVICE, SWITCH, AT(allow_anonymous), 0, 0,
     "Listen beyond loopback without a token"},
    {"allow-origin", SCOPE_SERVICE, ORIGINS, AT(allow_origin), 0, 0,
     "Other sites whose pages may call the API"},
    {"workers", SCOPE_JOBS, COUNT, AT(workers), 1, 1024, "Threads that share a render"},
    {"max-memory", SCOPE_JOBS, SIZE, AT(max_memory), 1 << 20, ENORMOUS,
     "Memory for all work together"},
    {"max-upload", SCOPE_SERVICE, SIZE, AT(max_upload), 1, ENORMOUS, "A request's body"},
    {"max-unpacked", SCOPE_JOBS, SIZE, AT(limits.max_unpacked), 1, ENORMOUS,
     "Archives, once unpacked"},
    {"max-files", SCOPE_JOBS, COUNT, AT(limits.max_files), 1, 1 << 24,
     "Files, those in archives too"},
    {"max-side", SCOPE_JOBS, COUNT, AT(limits.max_side), 1, 65536, "A picture's width or height"},
    {"max-texture-side", SCOPE_JOBS, COUNT, AT(limits.max_texture_side), 1, 65536,
     "A texture's width or height"},
    {"max-primitives", SCOPE_JOBS, COUNT, AT(limits.max_primitives), 1, 1e9,
     "Shapes and triangles, times instances"},
    {"max-lights", SCOPE_JOBS, COUNT, AT(limits.max_lights), 1, 65536, "Lights in a scene"},
    {"max-connections", SCOPE_SERVICE, COUNT, AT(max_connections), 1, 1 << 20, "Open connections"},
    {"queue", SCOPE_SERVICE, COUNT, AT(queue), 0, 1 << 20, "Requests that may wait for a turn"},
    {"time-limit", SCOPE_JOBS, SECONDS, AT(time_limit), 1e-3, 1e6, "A job's time at work"},
    {"catalog-time-limit", SCOPE_SERVICE, SECONDS, AT(catalog_time_limit), 1e-3, 1e6,
     "All the jobs of a catalogue"},
    {"queue-timeout", SCOPE_SERVICE, SECONDS, AT(queue_timeout), 1e-3, 1e6,
     "A request's time in the queue"},
    {"upload-timeout", SCOPE_SERVICE, SECONDS, AT(upload_timeout), 1e-3, 1e6,
     "Its upload, and again its download"},
    {"idle-timeout", SCOPE_SERVICE, SECONDS, AT(idle_timeout), 1e-3, 1e6,
     "The wait for its headers, or any silence"},
    {"drain-delay", SCOPE_SERVICE, SECONDS, AT(drain_delay), 0, 1e6,
     "Still taking work after SIGTERM"},
    {"drain-timeout", SCOPE_SERVICE, SECONDS, AT(drain_timeout), 0, 1e6,
     "Finishing the work after that"},
};

static const struct {
    const char *placeholder, *allowed;
} KINDS[] = {
    [COUNT] = {"N", "a whole number"},
    [SIZE] = {"SIZE", "a number of bytes, with an optional K, M or G,"},
    [SECONDS] = {"SECONDS", "a number of seconds"},
    [TEXT] = {"TEXT", "a value"},
    [SWITCH] = {"", "true or false"},
    [ORIGINS] = {"ORIGINS", "origins such as https://example.com, separated by commas"},
};

static const char UNITS[] = "KMG";

static Settings defaults(Scope scope) {
    return (Settings){.workers = machine_cpus("/"),
                      .max_memory = machine_memory("/") / 2 >> 20 << 20,
                      .limits = DEFAULT_LIMITS,
                      .host = "127.0.0.1",
                      .port = 8080,
                      .max_upload = 256 << 20,
                      .queue = 256,
                      .max_connections = 1024,
                      .time_limit = scope & SCOPE_SERVICE ? 60 : INFINITY,
                      .catalog_time_limit = 1800,
                      .queue_timeout = 30,
                      .upload_timeout = 120,
                      .idle_timeout = 30,
                      .drain_timeout = 60};
}

/* NaN if the text is no number of this kind. */
static double parse_number(Kind kind, const char *text) {
    char *end;
    double number = strtod(text, &end);
    if (end == text || strspn(text, "0123456789.") != (size_t)(end - text))
        return NAN;
    const char *unit = *end && kind == SIZE ? strchr(UNITS, toupper((unsigned char)*end)) : NULL;
    if (unit) {
        number = floor(ldexp(number, 10 * (int)(unit - UNITS + 1)));
        end++;
        if (strcasecmp(end, "i") == 0 || strcasecmp(end, "B") == 0 || strcasecmp(end, "iB") == 0)
            return number;
    }
    return *end || (kind != SECONDS && number != floor(number)) ? NAN : number;
}

/* Each is `*`, or a scheme and a host with at most a slash after it. */
static bool are_origins(const char *list) {
    for (const char *origin = list; *(origin += strspn(origin, ", "));) {
        size_t size = strcspn(origin, ", "), scheme = strcspn(origin, ":, ");
        bool whole = strncmp(origin + scheme, "://", 3) == 0 && size > scheme + 3 &&
                     scheme + 3 + strcspn(origin + scheme + 3, "/*") + 1 >= size;
        bool any = size == 1 && *origin == '*';
        origin += size + strspn(origin + size, " ");
        if ((!whole && !any) || (*origin && *origin != ','))
            return false;
    }
    return true;
}

static bool store_word(Kind kind, void *field, const char *text) {
    if (kind == SWITCH) {
        *(bool *)field = strcasecmp(text, "true") == 0 || strcmp(text, "1") == 0;
        return *(bool *)field || strcasecmp(text, "false") == 0 || strcmp(text, "0") == 0;
    }
    if (kind == ORIGINS) {
        Origins *origins = field;
        if (origins->count == MAX_ORIGINS || !are_origins(text))
            return false;
        origins->lists[origins->count++] = text;
    } else {
        *(const char **)field = text;
    }
    return *text;
}

/* `label` is the flag or variable that the text came from. */
static bool apply(const Setting *setting, Settings *settings, const char *label, const char *text) {
    void *field = (char *)settings + setting->offset;
    const char *allowed = KINDS[setting->kind].allowed;
    if (setting->kind > SECONDS)
        return store_word(setting->kind, field, text) ||
               complain("%s takes %s, not '%s'", label, allowed, text);

    double number = parse_number(setting->kind, text);
    if (!(number >= setting->least && number <= setting->most))
        return setting->most == ENORMOUS
                   ? complain("%s takes %s of at least %.10g, not '%s'", label, allowed,
                              setting->least, text)
                   : complain("%s takes %s from %.10g to %.10g, not '%s'", label, allowed,
                              setting->least, setting->most, text);
    if (setting->kind == SECONDS)
        *(double *)field = number;
    else
        *(size_t *)field = (size_t)number;
    return true;
}

bool settings_begin(Settings *settings, Scope scope) {
    *settings = defaults(scope);
    for (const Setting *setting = TABLE; setting < TABLE + COUNT_OF(TABLE); setting++) {
        char variable[64];
        snprintf(variable, sizeof variable, "RAYPOST_%s", setting->name);
        for (char *c = variable; *c; c++)
            *c = *c == '-' ? '_' : (char)toupper(*c);
        const char *text = setting->scope & scope ? getenv(variable) : NULL;
        if (text && *text && !apply(setting, settings, variable, text))
            return false;
    }
    return true;
}

static const Setting *find(Scope scope, const char *argument) {
    Bytes name = flag_name(argument);
    for (const Setting *setting = TABLE; setting < TABLE + COUNT_OF(TABLE); setting++)
        if (setting->scope & scope && bytes_equal(name, bytes_of(setting->name)))
            return setting;
    return NULL;
}

bool settings_have_flag(Scope scope, const char *argument) {
    return find(scope, argument);
}

bool settings_take_flag(Settings *settings, Scope scope, char ***cursor) {
    const Setting *setting = find(scope, **cursor);
    if (!setting)
        return complain("this command has no flag '%s'; --help lists those it has", **cursor);
    char label[64];
    snprintf(label, sizeof label, "--%s", setting->name);
    const char *text = flag_value(cursor, setting->kind == SWITCH ? "true" : NULL);
    return text && apply(setting, settings, label, text);
}

static void print_size(FILE *out, size_t size) {
    int power = 0;
    for (; UNITS[power] && size % 1024 == 0; power++)
        size /= 1024;
    fprintf(out, " (%zu%.*s)", size, power > 0, &UNITS[power > 0 ? power - 1 : 0]);
}

void settings_print_help(FILE *out, Scope scope) {
    Settings settings = defaults(scope);
    for (const Setting *setting = TABLE; setting < TABLE + COUNT_OF(TABLE); setting++) {
        if (!(setting->scope & scope))
            continue;
        const void *field = (const char *)&settings + setting->offset;
        fprintf(out, "  --%s %-*s%s", setting->name, 25 - (int)strlen(setting->name),
                KINDS[setting->kind].placeholder, setting->help);
        if (setting->kind == COUNT)
            fprintf(out, " (%zu)", *(const size_t *)field);
        else if (setting->kind == SIZE)
            print_size(out, *(const size_t *)field);
        else if (setting->kind == SECONDS && isfinite(*(const double *)field))
            fprintf(out, " (%g)", *(const double *)field);
        else if (setting->kind == TEXT && *(const char *const *)field)
            fprintf(out, " (%s)", *(const char *const *)field);
        fputc('\n', out);
    }
}

bool settings_read(Settings *settings, Scope scope, char **arguments, const char *usage) {
    bool read = settings_begin(settings, scope);
    for (char **cursor = arguments; read && *cursor; cursor++) {
        settings->help = flag_asks_help(*cursor);
        read = !settings->help && settings_take_flag(settings, scope, &cursor);
    }
    if (settings->help) {
        printf("%s\n", usage);
        settings_print_help(stdout, scope);
    }
    return read;
}
