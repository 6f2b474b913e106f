/* libwebp. */
#pragma once

#include <webp/decode.h>

#include "libraries/library.h"

#define WEBP_FUNCTIONS(F)                                                                          \
    F(WebPGetFeaturesInternal)                                                                     \
    F(WebPDecodeRGBAInto)

LIBRARY(webp, WebpLibrary, WEBP_FUNCTIONS)
