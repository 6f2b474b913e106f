/* stb_image, for TGA, BMP, GIF and PSD. */
#pragma once

#include <stb/stb_image.h>

#include "libraries/library.h"

#define STB_FUNCTIONS(F)                                                                           \
    F(stbi_info_from_memory)                                                                       \
    F(stbi_load_from_callbacks)                                                                    \
    F(stbi_failure_reason)                                                                         \
    F(stbi_image_free)

LIBRARY(stb, StbLibrary, STB_FUNCTIONS)
