/* How a failed request is told so: a problem document (RFC 9457), or a page for a browser. */
#pragma once

#include "http/request.h"
#include "json.h"

#define REFUSE_FRAMING ((Refusal){400, "bad_request"})
#define REFUSE_TOKEN ((Refusal){401, "unauthorized"})
#define REFUSE_ORIGIN ((Refusal){403, "foreign_origin"})
#define REFUSE_HOST ((Refusal){403, "foreign_host"})
#define REFUSE_PATH ((Refusal){404, "not_found"})
#define REFUSE_METHOD ((Refusal){405, "method_not_allowed"})
#define REFUSE_SLOW ((Refusal){408, "upload_too_slow"})
#define REFUSE_LARGE ((Refusal){413, "upload_too_large"})
#define REFUSE_ENCODING ((Refusal){415, "unsupported_encoding"})
#define REFUSE_MODELS ((Refusal){422, "models_failed"})
#define REFUSE_BUSY ((Refusal){503, "busy"})
#define REFUSE_DRAINING ((Refusal){503, "draining"})
#define CLIENT_LEFT ((Refusal){499, "cancelled"})

Refusal refusal_for(Fault fault);
Refusal problem_refusal(const Request *request);

/* Adds `code`, `detail`, the place, and the fields that the problem has. */
bool problem_add_members(cJSON *object, const Problem *problem, const char *code);

/* NULL if memory ran out. */
cJSON *problem_json(const Request *request);

/* Releases the request's memory and sends its problem. False means to close the connection. */
bool problem_send(Request *request);
