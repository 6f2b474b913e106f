/* stb_image, for TGA, BMP, GIF, PSD and Radiance. */
#pragma once

#include <stb/stb_image.h>

#include "libraries/library.h"

#define STB_FUNCTIONS(F)                                                                           \
    F(stbi_info_from_memory)                                                                       \
    F(stbi_load_from_memory)                                                                       \
    F(stbi_loadf_from_memory)                                                                      \
    F(stbi_failure_reason)                                                                         \
    F(stbi_image_free)

LIBRARY(stb, StbLibrary, STB_FUNCTIONS)
