#include "http/log.h"

#include <netdb.h>
#include <string.h>

#include "json.h"

enum { MAX_LOGGED_TEXT = 200, MAX_LINE_BYTES = 4096 };

/* Raw text spares cJSON's search for the shortest digits, which costs more than all the rest. */
cJSON *json_milliseconds(double seconds) {
    char text[32];
    long long microseconds = llround(seconds * 1e6);
    snprintf(text, sizeof text, "%lld.%03lld", microseconds / 1000, microseconds % 1000);
    return cJSON_CreateRaw(text);
}

static cJSON *begin_entry(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    char time[48];
    size_t size = strftime(time, sizeof time, "%FT%T", gmtime_r(&now.tv_sec, &(struct tm){0}));
    snprintf(time + size, sizeof time - size, ".%03ldZ", now.tv_nsec / 1000000);
    cJSON *entry = cJSON_CreateObject();
    cJSON_AddStringToObject(entry, "time", time);
    return entry;
}

static void write_entry(cJSON *entry) {
    char line[MAX_LINE_BYTES];
    if (cJSON_PrintPreallocated(entry, line, sizeof line, false)) {
        size_t size = strlen(line);
        line[size] = '\n';
        fwrite(line, 1, size + 1, stderr);
    }
    cJSON_Delete(entry);
}

static void add_client_text(cJSON *entry, const char *key, const char *text) {
    char start[MAX_LOGGED_TEXT];
    snprintf(start, sizeof start, "%s", text);
    json_add(entry, key, json_text(start));
}

static void add_client(cJSON *entry, struct MHD_Connection *http) {
    const struct sockaddr *address =
        mhd->MHD_get_connection_info(http, MHD_CONNECTION_INFO_CLIENT_ADDRESS)->client_addr;
    socklen_t size =
        address->sa_family == AF_INET6 ? sizeof(struct sockaddr_in6) : sizeof(struct sockaddr_in);
    char name[NI_MAXHOST];
    if (getnameinfo(address, size, name, sizeof name, NULL, 0, NI_NUMERICHOST) == 0)
        cJSON_AddStringToObject(entry, "client", name);
}

void log_request(const Request *request) {
    static const char *const PHASE_KEYS[PHASE_COUNT] = {"parse_ms", "build_ms", "render_ms"};
    cJSON *entry = begin_entry();
    cJSON_AddStringToObject(entry, "request_id", request->id);
    add_client(entry, request->http);
    add_client_text(entry, "method", request->method);
    add_client_text(entry, "path", request->path);
    cJSON_AddNumberToObject(entry, "status", request->outcome.status);
    if (request->outcome.code)
        cJSON_AddStringToObject(entry, "code", request->outcome.code);
    cJSON_AddNumberToObject(entry, "bytes_in", (double)request->received);
    cJSON_AddNumberToObject(entry, "bytes_out", (double)request->reply_bytes);
    json_add(entry, "ms", json_milliseconds(clock_seconds() - request->started));
    if (request->accepted) {
        json_add(entry, "queued_ms", json_milliseconds(request->cost.queued));
        for (int phase = 0; phase < PHASE_COUNT; phase++)
            json_add(entry, PHASE_KEYS[phase], json_milliseconds(request->cost.seconds[phase]));
    }
    write_entry(entry);
}

void log_message(const char *message) {
    cJSON *entry = begin_entry();
    cJSON_AddStringToObject(entry, "message", message);
    write_entry(entry);
}
