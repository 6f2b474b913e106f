/* libmicrohttpd is loaded once the fork server has started. It brings GnuTLS, which would cost
 * every command 2 ms, and which no worker should hold. */
#pragma once

#include <microhttpd.h>

#include "libraries/library.h"

#define MICROHTTPD_FUNCTIONS(F)                                                                    \
    F(MHD_start_daemon)                                                                            \
    F(MHD_quiesce_daemon)                                                                          \
    F(MHD_stop_daemon)                                                                             \
    F(MHD_get_connection_info)                                                                     \
    F(MHD_get_connection_values_n)                                                                 \
    F(MHD_lookup_connection_value)                                                                 \
    F(MHD_get_reason_phrase_for)                                                                   \
    F(MHD_create_response_from_buffer)                                                             \
    F(MHD_create_response_from_callback)                                                           \
    F(MHD_add_response_header)                                                                     \
    F(MHD_queue_response)                                                                          \
    F(MHD_destroy_response)

LIBRARY(microhttpd, Microhttpd, MICROHTTPD_FUNCTIONS)

extern const Microhttpd *mhd;
