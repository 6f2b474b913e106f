#include "http/reply.h"

#include <stdarg.h>
#include <string.h>

enum { STREAM_BLOCK_BYTES = 64 << 10 };

void reply_header(Reply *reply, const char *name, const char *format, ...) {
    char *start = reply->headers + reply->headers_size;
    size_t room = sizeof reply->headers - reply->headers_size, name_size = strlen(name) + 1;
    if (name_size >= room)
        return;
    memcpy(start, name, name_size);
    va_list arguments;
    va_start(arguments, format);
    size_t size =
        name_size + 1 + (size_t)vsnprintf(start + name_size, room - name_size, format, arguments);
    va_end(arguments);
    if (size <= room)
        reply->headers_size += size;
}

/* Steps through the headers, from NULL to NULL. */
static const char *next_header(const Reply *reply, const char *value, const char **name) {
    *name = value ? strchr(value, '\0') + 1 : reply->headers;
    return *name < reply->headers + reply->headers_size ? strchr(*name, '\0') + 1 : NULL;
}

static void add_cors(Reply *reply, const Request *request) {
    const Guard *guard = &request->service->guard;
    const char *origin = request_header(request, MHD_HTTP_HEADER_ORIGIN);
    if (guard->settings->allow_origin.count)
        reply_header(reply, "Vary", "Origin");
    if (!guard_names_origin(guard, origin))
        return;
    reply_header(reply, "Access-Control-Allow-Origin", "%s",
                 guard_names_origin(guard, "*") ? "*" : origin);
    reply_header(reply, "Access-Control-Expose-Headers",
                 "Raypost-Changed, Raypost-Difference, Raypost-Failure-Count, Raypost-Model-Count, "
                 "Raypost-Skipped-Count, Raypost-Warning, Raypost-Warning-Count, "
                 "Retry-After, Server-Timing, X-Request-Id");
}

void reply_begin(Reply *reply, const Request *request, Refusal outcome, const char *type) {
    reply->outcome = outcome;
    reply->body = (Bytes){"", 0};
    reply->body_lasts = false;
    reply->headers_size = 0;
    if (type)
        reply_header(reply, "Content-Type", "%s", type);
    reply_header(reply, "X-Request-Id", "%s", request->id);
    reply_header(reply, "X-Content-Type-Options", "nosniff");
    reply_header(reply, "Cache-Control", "no-cache");
    if (type && strncmp(type, "text/html", 9) == 0)
        reply_header(reply, "Content-Security-Policy",
                     "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
                     "img-src 'self' blob: data:; form-action 'self'; base-uri 'none'; "
                     "frame-ancestors 'none'");
    add_cors(reply, request);
}

/* libmicrohttpd can't reply in the middle of a body, and replying before one makes it hang up on a
 * client that is still sending, which then sees a broken pipe. So such a refusal goes straight to
 * the socket, and the caller discards the rest of the body. */
static bool send_mid_body(const Reply *reply, const Request *request) {
    char head[2 * MAX_REPLY_HEADER_BYTES];
    unsigned status = reply->outcome.status;
    int size = sprintf(head, "HTTP/1.1 %u %s\r\n", status, mhd->MHD_get_reason_phrase_for(status));
    for (const char *name, *value = NULL; (value = next_header(reply, value, &name));)
        size += sprintf(head + size, "%s: %s\r\n", name, value);
    size +=
        sprintf(head + size, "Connection: close\r\nContent-Length: %zu\r\n\r\n", reply->body.size);

    struct iovec pieces[] = {{head, (size_t)size}, {(void *)reply->body.data, reply->body.size}};
    int socket = request->connection->socket;
    bool sent =
        sendmsg(socket, &(struct msghdr){.msg_iov = pieces, .msg_iovlen = 2}, MSG_NOSIGNAL) > 0;
    shutdown(socket, SHUT_WR);
    return sent;
}

static bool queue(const Reply *reply, Request *request, struct MHD_Response *response) {
    if (!response)
        return false;
    bool whole = true;
    for (const char *name, *value = NULL; (value = next_header(reply, value, &name));)
        whole &= mhd->MHD_add_response_header(response, name, value) == MHD_YES;
    if (request->service->state != SERVICE_READY)
        mhd->MHD_add_response_header(response, "Connection", "close");
    whole =
        whole && mhd->MHD_queue_response(request->http, reply->outcome.status, response) == MHD_YES;
    mhd->MHD_destroy_response(response);
    return whole;
}

bool reply_send(Reply *reply, Request *request) {
    request_settle(request, reply->outcome);
    request->reply_bytes = reply->body.size;
    if (request->mid_body)
        return send_mid_body(reply, request);
    request_enter(request, STAGE_SENDING);
    return queue(reply, request,
                 mhd->MHD_create_response_from_buffer(reply->body.size, (void *)reply->body.data,
                                                      reply->body_lasts ? MHD_RESPMEM_PERSISTENT
                                                                        : MHD_RESPMEM_MUST_COPY));
}

bool reply_stream(Reply *reply, Request *request, MHD_ContentReaderCallback read) {
    return queue(reply, request,
                 mhd->MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, STREAM_BLOCK_BYTES, read,
                                                        request, NULL));
}
