#include "http/intake.h"

#include <stdlib.h>

#include "http/catalog.h"
#include "http/events.h"
#include "http/problem.h"
#include "http/routes.h"
#include "upload/field.h"

static bool has_method(const Request *request, const char *method) {
    return strcmp(request->method, method) == 0;
}

static bool header_is(const Request *request, const char *name, const char *word) {
    return field_is(field_of(request_header(request, name)), word);
}

static bool is_preflight(const Request *request) {
    return has_method(request, MHD_HTTP_METHOD_OPTIONS) &&
           request_header(request, MHD_HTTP_HEADER_ACCESS_CONTROL_REQUEST_METHOD);
}

static size_t declared_size(const Request *request) {
    const char *length = request_header(request, MHD_HTTP_HEADER_CONTENT_LENGTH);
    return length ? strtoull(length, NULL, 10) : 0;
}

typedef struct {
    const char *length;
    size_t encodings;
    bool lengths_differ;
} Framing;

static enum MHD_Result note_framing(void *context, enum MHD_ValueKind kind, const char *name,
                                    size_t name_size, const char *value, size_t value_size) {
    (void)kind, (void)value_size;
    Framing *framing = context;
    Bytes header = {name, name_size};
    framing->encodings += field_is(header, MHD_HTTP_HEADER_TRANSFER_ENCODING);
    if (field_is(header, MHD_HTTP_HEADER_CONTENT_LENGTH)) {
        framing->lengths_differ |= framing->length && !field_is(field_of(value), framing->length);
        framing->length = value;
    }
    return MHD_YES;
}

/* A proxy that finds the end of a body elsewhere would pass its rest on as another's request, so
 * the connection closes after this refusal (RFC 9112, 6.3). */
static bool check_framing(Request *request) {
    Framing framing = {0};
    mhd->MHD_get_connection_values_n(request->http, MHD_HEADER_KIND, note_framing, &framing);
    if (!framing.lengths_differ && framing.encodings + (framing.length != NULL) <= 1)
        return true;
    request->mid_body = true;
    return request_refuse(request, REFUSE_FRAMING,
                          "the headers disagree on where the body ends; send one Content-Length "
                          "or one Transfer-Encoding");
}

static bool check_site(Request *request) {
    const Guard *guard = &request->service->guard;
    const char *host = request_header(request, MHD_HTTP_HEADER_HOST);
    const char *origin = request_header(request, MHD_HTTP_HEADER_ORIGIN);
    if (!guard_accepts_host(guard, host))
        return request_refuse(request, REFUSE_HOST,
                              "without a token this server answers only to localhost, not to the "
                              "Host '%.200s'; call it so, or set RAYPOST_TOKEN",
                              host);
    /* A proxy may have changed Host, but the browser knows where its page came from. */
    return !origin || origin_has_host(origin, host) ||
           header_is(request, "Sec-Fetch-Site", "same-origin") ||
           guard_names_origin(guard, origin) ||
           request_refuse(request, REFUSE_ORIGIN,
                          "pages from '%.200s' may not call this server; name that origin with "
                          "--allow-origin",
                          origin);
}

static bool check_route(Request *request) {
    const Route *route = request->route = route_find(request->path);
    if (route && is_preflight(request))
        return true;
    if ((route ? route->needs_token : strncmp(request->path, "/v1/", 4) == 0) &&
        !guard_accepts_token(&request->service->guard,
                             request_header(request, MHD_HTTP_HEADER_AUTHORIZATION)))
        return request_refuse(
            request, REFUSE_TOKEN,
            "this needs the server's token, in the header Authorization: Bearer TOKEN");
    if (!route)
        return request_refuse(request, REFUSE_PATH,
                              "there is nothing at %.200s; /openapi.json lists the routes",
                              request->path);
    return (route->is_job ? has_method(request, MHD_HTTP_METHOD_POST)
                          : has_method(request, MHD_HTTP_METHOD_GET) ||
                                has_method(request, MHD_HTTP_METHOD_HEAD)) ||
           request_refuse(request, REFUSE_METHOD, "%s takes %s", request->path,
                          route_methods(route));
}

static bool check_size(Request *request, size_t size) {
    size_t limit = request->service->settings.max_upload;
    if (size > limit)
        return request_refuse(request, REFUSE_LARGE,
                              "the upload is larger than the limit of %zu bytes; send it as a zip, "
                              "or raise --max-upload",
                              limit);
    return size <= MAX_JSON_BYTES || !upload_is_json(request->content_type) ||
           request_refuse(
               request, REFUSE_LARGE,
               "a JSON body may have %d MiB at most; send the files as multipart/form-data",
               MAX_JSON_BYTES >> 20);
}

static bool check_encoding(Request *request, const char *header, const char *plain) {
    return !request_header(request, header) || header_is(request, header, plain) ||
           request_refuse(request, REFUSE_ENCODING,
                          "a body with this %s isn't supported; send a zip or a tar.gz", header);
}

static enum MHD_Result set_query_option(void *context, enum MHD_ValueKind kind, const char *name,
                                        size_t name_size, const char *value, size_t value_size) {
    (void)kind;
    Request *request = context;
    /* A bare `?strict` means what it seems to. */
    Bytes key = {name, name_size}, text = value ? (Bytes){value, value_size} : bytes_of("true");
    return !name_size ||
           (request->catalog ? catalog_request_set(request, key, text)
                             : options_set(&request->job, &request->query, key, text));
}

/* All that can be refused before the body is read. A connection that was open when draining began
 * counts as accepted, so its first request is served. */
static bool accept_job(Request *request, bool is_early) {
    Service *service = request->service;
    request->content_type = field_of(request_header(request, MHD_HTTP_HEADER_CONTENT_TYPE));
    if (!check_encoding(request, MHD_HTTP_HEADER_CONTENT_ENCODING, "identity") ||
        !check_encoding(request, MHD_HTTP_HEADER_TRANSFER_ENCODING, "chunked") ||
        (request->route->is_catalog && !catalog_request_begin(request)))
        return false;
    mhd->MHD_get_connection_values_n(request->http, MHD_GET_ARGUMENT_KIND, set_query_option,
                                     request);
    if (request->job.failed || !check_size(request, declared_size(request)))
        return false;

    if (service->state == SERVICE_DRAINING && !is_early)
        return request_refuse(request, REFUSE_DRAINING, "the server is shutting down; try again");
    if (connections_count(&service->connections).busy > service->settings.max_connections)
        return request_refuse(
            request, REFUSE_BUSY,
            "all %zu connections are in use (--max-connections); try again shortly",
            service->settings.max_connections);
    if (!body_expect(&request->job, &request->body, declared_size(request)))
        return false;
    connection_expect(request->connection, declared_size(request));
    service->jobs_accepted++;
    request->accepted = true;
    return true;
}

static bool take_headers(Request *request) {
    bool is_early = request->connection->is_early;
    request->connection->is_early = false;
    request_enter(request, STAGE_RECEIVING);
    request->mid_body =
        declared_size(request) || request_header(request, MHD_HTTP_HEADER_TRANSFER_ENCODING);
    bool allowed =
        check_framing(request) && check_site(request) && check_route(request) &&
        (!request->route->is_job || is_preflight(request) || accept_job(request, is_early));
    if (request->mid_body && !request->accepted)
        request_enter(request, STAGE_DISCARDING);
    if (allowed)
        return true;
    if (header_is(request, MHD_HTTP_HEADER_EXPECT, "100-continue"))
        request->mid_body = false; /* the client waits to be asked for it */
    else if (!request->mid_body)
        return true; /* a reply to the next call keeps the connection open */
    return problem_send(request);
}

static void refuse_slow(Request *request) {
    const Settings *settings = &request->service->settings;
    request_refuse(request, REFUSE_SLOW,
                   "the upload took more than %g s (--upload-timeout), or stalled for %g s "
                   "(--idle-timeout)",
                   settings->upload_timeout, settings->idle_timeout);
}

static bool take_piece(Request *request, Bytes piece) {
    request->connection->last_heard = clock_seconds();
    request->received += piece.size;
    if (request->connection->too_slow)
        return false;
    if (request->outcome.status || !request->accepted)
        return true;
    return (check_size(request, request->received) &&
            body_append(&request->job, &request->body, piece)) ||
           problem_send(request);
}

static bool take_end(Request *request) {
    if (request->outcome.status)
        return false;
    request_enter(request, STAGE_WORKING);
    if (request->connection->too_slow)
        return false;
    request->mid_body = false;
    if (request->job.failed)
        return problem_send(request);
    return is_preflight(request) ? answer_preflight(request) : request->route->answer(request);
}

enum MHD_Result intake_request(void *service, struct MHD_Connection *http, const char *path,
                               const char *method, const char *version, const char *piece,
                               size_t *piece_size, void **request) {
    Bytes bytes = {piece, *piece_size};
    *piece_size = 0;
    if (*request)
        return bytes.size ? take_piece(*request, bytes) : take_end(*request);
    Connection *connection =
        mhd->MHD_get_connection_info(http, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
    *request = connection ? request_begin(service, connection, http, method, path, version) : NULL;
    return *request && take_headers(*request);
}

void intake_completed(void *service, struct MHD_Connection *http, void **context,
                      enum MHD_RequestTerminationCode reason) {
    (void)service, (void)http, (void)reason;
    Request *request = *context;
    if (!request)
        return;
    events_end(request);
    if (!request->outcome.status && request->connection->too_slow) {
        request->mid_body = true;
        refuse_slow(request);
        problem_send(request);
    }
    request_settle(request, CLIENT_LEFT);
    request_end(request);
    *context = NULL;
}

void intake_connection(void *context, struct MHD_Connection *http, void **slot,
                       enum MHD_ConnectionNotificationCode event) {
    Service *service = context;
    if (event == MHD_CONNECTION_NOTIFY_STARTED) {
        int socket =
            mhd->MHD_get_connection_info(http, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
        Connection *connection = *slot = connection_open(&service->connections, socket);
        if (connection)
            connection->is_early = service->state != SERVICE_DRAINING;
    } else if (*slot) {
        connection_close(&service->connections, *slot);
    }
}
