/* The server's address, for listening and for calling. */
#pragma once

#include <netdb.h>

#include "settings.h"

/* The addresses of --host and --port, for freeaddrinfo. NULL after a complaint. */
struct addrinfo *address_resolve(const Settings *settings);

bool address_is_loopback(const struct addrinfo *address);

/* A listening socket, or -1 after a complaint. */
int address_listen(const struct addrinfo *address, const Settings *settings);

/* Prints the URL that a socket listens at. */
void address_print(FILE *out, int socket);
