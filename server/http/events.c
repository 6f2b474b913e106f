/* The connection's thread has to write while the render runs, so the render gets its own. */
#include "http/events.h"

#include <nettle/base64.h>
#include <stdlib.h>
#include <string.h>

#include "http/catalog.h"
#include "http/log.h"
#include "http/problem.h"
#include "http/reply.h"
#include "http/work.h"

/* Progress events also show whether the client is still there. */
static const double PROGRESS_SECONDS = 0.05;

enum { BILLION = 1000000000 };

struct Stream {
    pthread_t thread;
    bool greeted, joined;
    bool rendered;
    Bytes zip; /* of a catalogue */

    char *event; /* the one being sent */
    Bytes text, picture,
        ending; /* what is left of it, in this order; the picture goes out as base64 */
};

static void *run_render(void *argument) {
    Request *request = argument;
    Stream *stream = request->stream;
    stream->rendered = request->catalog ? catalog_request_run(request, &stream->zip)
                                        : work_run(request, ACTION_RENDER_WITH_ROLES);
    request_enter(request, STAGE_SENDING);
    return NULL;
}

/* Waits for the render, but no longer than until the next progress event is due. */
static bool await_render(const Request *request, Stream *stream) {
    double seconds =
        caller_has_shut(&request->turn.ticket.caller) ? PROBE_SECONDS : PROGRESS_SECONDS;
    struct timespec due;
    clock_gettime(CLOCK_REALTIME, &due);
    due.tv_nsec += (long)(seconds * BILLION);
    due = (struct timespec){due.tv_sec + due.tv_nsec / BILLION, due.tv_nsec % BILLION};
    stream->joined = pthread_timedjoin_np(stream->thread, NULL, &due) == 0;
    return stream->joined;
}

/* Takes the data, and puts the members of another object, if any, before its own. The event is left
 * open after its last `held_back` characters are cut off. */
static bool set_event(Stream *stream, const char *name, Bytes other, cJSON *data,
                      size_t held_back) {
    char *json = cJSON_PrintUnformatted(data);
    cJSON_Delete(data);
    free(stream->event);
    int size = json ? asprintf(&stream->event, "event: %s\ndata: %.*s%s%s\n\n", name,
                               other.size ? (int)other.size - 1 : 0, other.data,
                               other.size ? "," : "{", json + 1)
                    : -1;
    free(json);
    if (size < 0) {
        stream->event = NULL;
        return false;
    }
    stream->text = (Bytes){stream->event, (size_t)size - held_back};
    stream->ending = (Bytes){stream->event + stream->text.size, held_back};
    return true;
}

static cJSON *progress_json(const Request *request) {
    bool waits = request->turn.ticket.waits;
    Position at = position_of(&request->job);
    cJSON *data = cJSON_CreateObject();
    return json_if(
        cJSON_AddStringToObject(data, "phase", waits ? "queued" : PHASE_NAMES[at.phase]) &&
            cJSON_AddNumberToObject(data, "done",
                                    (double)(at.done < at.total ? at.done : at.total)) &&
            cJSON_AddNumberToObject(data, "total", (double)at.total),
        data);
}

/* It ends in an empty member with the format's name, for the picture to be streamed into. */
static cJSON *result_json(const Request *request) {
    cJSON *data = cJSON_CreateObject(), *timings = cJSON_AddObjectToObject(data, "timings");
    bool whole = json_add_warnings(data, &request->job);
    for (int phase = 0; whole && phase < PHASE_COUNT; phase++)
        whole =
            json_add(timings, PHASE_NAMES[phase], json_milliseconds(request->cost.seconds[phase]));
    if (whole && request->run.has_difference)
        whole = json_add(data, "difference", json_difference(&request->run.difference));
    const PictureFormatInfo *format =
        picture_format_info(picture_format_of(*request->run.pictures.items));
    return json_if(whole && cJSON_AddStringToObject(data, "format", format->name) &&
                       cJSON_AddStringToObject(data, format->name, ""),
                   data);
}

static cJSON *catalog_json(const Request *request) {
    CatalogCounts counts = catalog_request_counts(request);
    cJSON *data = cJSON_CreateObject();
    return json_if(cJSON_AddNumberToObject(data, "models", (double)counts.models) &&
                       cJSON_AddNumberToObject(data, "failed", (double)counts.failed) &&
                       cJSON_AddNumberToObject(data, "skipped", (double)counts.skipped) &&
                       cJSON_AddStringToObject(data, "zip", ""),
                   data);
}

static bool next_event(Request *request, Stream *stream) {
    if (!stream->greeted || !await_render(request, stream)) {
        stream->greeted = true;
        return set_event(stream, "progress", bytes_of(""), progress_json(request), 0);
    }
    if (!stream->rendered) {
        request_settle(request, problem_refusal(request));
        return set_event(stream, "error", bytes_of(""), problem_json(request), 0);
    }
    request_settle(request, SUCCESS);
    if (request->catalog) {
        stream->picture = stream->zip;
        return set_event(stream, "result", bytes_of(""), catalog_json(request), strlen("\"}\n\n"));
    }
    stream->picture = *request->run.pictures.items;
    return set_event(stream, "result", *request->run.documents.items, result_json(request),
                     strlen("\"}\n\n"));
}

static size_t take(Bytes *from, size_t most, const char **start) {
    size_t size = from->size < most ? from->size : most;
    *start = from->data;
    *from = (Bytes){from->data + size, from->size - size};
    return size;
}

static size_t fill(Stream *stream, char *buffer, size_t room) {
    const char *start;
    if (!stream->text.size && stream->picture.size) {
        size_t size = take(&stream->picture, room / 4 * 3, &start);
        base64_encode_raw(buffer, size, (const uint8_t *)start);
        return BASE64_ENCODE_RAW_LENGTH(size);
    }
    size_t size = take(stream->text.size ? &stream->text : &stream->ending, room, &start);
    memcpy(buffer, start, size);
    return size;
}

static ssize_t read_events(void *context, uint64_t offset, char *buffer, size_t room) {
    Request *request = context;
    Stream *stream = request->stream;
    request->reply_bytes = offset;
    if (!stream->text.size && !stream->ending.size) {
        if (stream->joined)
            return MHD_CONTENT_READER_END_OF_STREAM;
        if (!next_event(request, stream))
            return MHD_CONTENT_READER_END_WITH_ERROR;
    }
    return (ssize_t)fill(stream, buffer, room);
}

static bool start_render(Request *request) {
    Stream *stream = request->stream = calloc(1, sizeof *stream);
    if (!stream)
        return false;
    stream->joined = pthread_create(&stream->thread, NULL, run_render, request) != 0;
    return !stream->joined;
}

bool events_begin(Request *request) {
    if (!start_render(request)) {
        admission_leave(&request->service->admission, &request->turn.ticket);
        request_refuse(request, REFUSE_BUSY,
                       "the machine has no thread to spare; try again shortly");
        return problem_send(request);
    }
    Reply reply;
    reply_begin(&reply, request, SUCCESS, "text/event-stream");
    reply_header(&reply, "X-Accel-Buffering", "no");
    return reply_stream(&reply, request, read_events);
}

void events_end(Request *request) {
    Stream *stream = request->stream;
    if (!stream)
        return;
    if (!stream->joined) {
        job_fail(&request->job, FAULT_CANCELLED, NOWHERE, "the client closed the connection");
        pthread_join(stream->thread, NULL);
    }
    free(stream->event);
    free(stream);
}
