/* A worker's side of the protocol. If the supervisor is gone, the worker exits. */
#pragma once

#include "worker/protocol.h"

/* To be called before confinement. */
bool channel_open(void);

/* Any thread may send. Messages gather in a buffer until they are flushed. */
void channel_send(MessageKind kind, size_t number, Bytes payload);
void channel_flush(void);

/* Sends a question and waits for its response, whose descriptor goes to `*file` if that isn't NULL.
 * If bytes follow the response, hold the lock from before asking until they are received. */
Response channel_ask(MessageKind kind, size_t number, Bytes payload, int *file);
void channel_lock(void);
void channel_unlock(void);

/* Returns the descriptor that came with the bytes, or -1. */
int channel_receive(void *data, size_t size);
