#include "supervisor/broker.h"

#include <limits.h>
#include <string.h>
#include <unistd.h>

static bool respond(Attempt *attempt, size_t number, size_t size, int file) {
    return attempt_send(attempt, &(Response){number, size}, sizeof(Response), file);
}

static bool send_file(Attempt *attempt, FileBroker *broker, const char *path) {
    size_t size;
    int file = broker->open(broker, path, &size);
    if (file < 0)
        return false;
    bool sent = respond(attempt, size, 0, file);
    close(file);
    return sent;
}

static bool send_index(Attempt *attempt, const PathIndex *index) {
    size_t size = 0;
    for (size_t i = 0; i < index->count; i++)
        size += sizeof(PathEntry) + index->items[i].path.size + index->items[i].key.size + 2;
    char *bytes = job_alloc(attempt->job, size, 1), *at = bytes;
    if (!bytes)
        return false;
    for (size_t i = 0; i < index->count; i++) {
        const PathEntry *entry = &index->items[i];
        at = mempcpy(at, entry, sizeof *entry);
        at = mempcpy(at, entry->path.data, entry->path.size + 1);
        at = mempcpy(at, entry->key.data, entry->key.size + 1);
    }
    bool sent = respond(attempt, LISTING_NEW, size, -1) && attempt_send(attempt, bytes, size, -1);
    job_free(attempt->job, bytes);
    return sent;
}

static bool send_listing(Attempt *attempt, FileBroker *broker, size_t which) {
    const PathIndex *index = broker->list(broker, (Reach)(which % REACH_COUNT));
    if (!index)
        return job_continues(attempt->job) && respond(attempt, LISTING_NONE, 0, -1);
    if (attempt->worker->listings_serial != broker->serial)
        memset(attempt->worker->listings, 0, sizeof attempt->worker->listings);
    attempt->worker->listings_serial = broker->serial;
    if (index == attempt->worker->listings[which])
        return respond(attempt, LISTING_SAME, 0, -1);
    attempt->worker->listings[which] = index;
    return send_index(attempt, index);
}

bool broker_respond(Attempt *attempt, Message message) {
    FileBroker *broker =
        message.number < ASKS_FOR_EARLIER ? attempt->run->broker : attempt->run->earlier_broker;
    char path[PATH_MAX];
    if (!broker || message.size >= sizeof path || message.number >= ASKS_FOR_EARLIER + REACH_COUNT)
        return attempt_reject(attempt, "question");
    if (!attempt_receive(attempt, path, message.size))
        return false;
    path[message.size] = '\0';
    if (message.kind == MESSAGE_HAS)
        return respond(attempt, broker->has(broker, path), 0, -1);
    return message.kind == MESSAGE_OPEN ? send_file(attempt, broker, path)
                                        : send_listing(attempt, broker, message.number);
}
