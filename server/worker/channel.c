#include "worker/channel.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "worker/descriptors.h"

static FILE *out;
static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

bool channel_open(void) {
    static char buffer[128 << 10];
    out = fdopen(CHANNEL, "w");
    return out && setvbuf(out, buffer, _IOFBF, sizeof buffer) == 0;
}

void channel_lock(void) {
    pthread_mutex_lock(&lock);
}

void channel_unlock(void) {
    pthread_mutex_unlock(&lock);
}

void channel_send(MessageKind kind, size_t number, Bytes payload) {
    channel_lock();
    fwrite(&(Message){kind, number, payload.size}, sizeof(Message), 1, out);
    fwrite(payload.data, 1, payload.size, out);
    channel_unlock();
}

void channel_flush(void) {
    channel_lock();
    if (fflush(out) != 0 || ferror(out))
        _exit(EXIT_FAILURE);
    channel_unlock();
}

/* A pause can cut a read short. */
int channel_receive(void *data, size_t size) {
    int file = -1, files[MAX_DESCRIPTORS];
    for (size_t done = 0; done < size;) {
        ssize_t got = receive_with_descriptors(CHANNEL, (char *)data + done, size - done, files);
        if (got <= 0)
            _exit(EXIT_FAILURE);
        file = done ? file : files[0];
        done += (size_t)got;
    }
    return file;
}

Response channel_ask(MessageKind kind, size_t number, Bytes payload, int *file) {
    Response response;
    channel_lock();
    channel_send(kind, number, payload);
    channel_flush();
    int received = channel_receive(&response, sizeof response);
    channel_unlock();
    if (file)
        *file = received;
    return response;
}
