#include "http/routes.h"

#include <stdlib.h>
#include <string.h>

#include "http/problem.h"
#include "http/reply.h"

static bool send_text(Request *request, const char *type, const char *text) {
    Reply reply;
    reply_begin(&reply, request, SUCCESS, type);
    reply.body = bytes_of(text);
    return reply_send(&reply, request);
}

static bool answer_health(Request *request) {
    char text[128];
    const Service *service = request->service;
    snprintf(text, sizeof text,
             "{\"status\":\"ok\",\"version\":\"%s\",\"kernel\":\"%s\",\"confined\":%s}\n",
             RAYPOST_VERSION, kernel_name(service->workers.setup.kernel),
             service->confined ? "true" : "false");
    return send_text(request, "application/json", text);
}

static bool answer_readiness(Request *request) {
    if (request->service->state == SERVICE_READY)
        return answer_health(request);
    request_refuse(request, REFUSE_DRAINING, "the server is shutting down");
    return problem_send(request);
}

static bool answer_metrics(Request *request) {
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        return false;
    metrics_write(out, request->service);
    bool sent =
        fclose(out) == 0 && send_text(request, "text/plain; version=0.0.4; charset=utf-8", text);
    free(text);
    return sent;
}

bool answer_preflight(Request *request) {
    Reply reply;
    reply_begin(&reply, request, (Refusal){MHD_HTTP_NO_CONTENT, NULL}, NULL);
    reply_header(&reply, "Access-Control-Allow-Methods", "%s", route_methods(request->route));
    reply_header(&reply, "Access-Control-Allow-Headers",
                 "Authorization, Content-Type, X-Request-Id");
    reply_header(&reply, "Access-Control-Max-Age", "600");
    return reply_send(&reply, request);
}

static const Route ROUTES[] = {
    {"/v1/render", .is_job = true, .needs_token = true, .answer = answer_render},
    {"/v1/inspect", .is_job = true, .needs_token = true, .answer = answer_inspect},
    {"/v1/catalog", .is_job = true, .is_catalog = true, .needs_token = true,
     .answer = answer_catalog},
    {"/healthz", .answer = answer_health},
    {"/readyz", .answer = answer_readiness},
    {"/metrics", .needs_token = true, .answer = answer_metrics},
};

const Route *route_find(const char *path) {
    static const Route ASSET = {.answer = answer_asset};
    for (size_t i = 0; i < COUNT_OF(ROUTES); i++)
        if (strcmp(path, ROUTES[i].path) == 0)
            return &ROUTES[i];
    return asset_exists(path) ? &ASSET : NULL;
}

const char *route_methods(const Route *route) {
    return route->is_job ? "POST" : "GET, HEAD";
}
