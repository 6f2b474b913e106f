/* Passing open files over a Unix socket. */
#pragma once

#include <stddef.h>
#include <sys/types.h>

enum { MAX_DESCRIPTORS = 2 };

/* As send, with `count` descriptors beside the first byte. */
ssize_t send_with_descriptors(int socket, const void *data, size_t size, const int *descriptors,
                              size_t count, int flags);

/* Waits for all the bytes, and returns as recv does. Descriptors that didn't come are -1. */
ssize_t receive_with_descriptors(int socket, void *data, size_t size,
                                 int descriptors[MAX_DESCRIPTORS]);
