/* The two forms of STL. Each fills a draft with vertices and triangles, possibly none. */
#pragma once

#include "input/mesh/draft.h"

enum { STL_HEADER_BYTES = 84, STL_FACET_BYTES = 50 };

bool stl_read_text(Draft *draft, Bytes content, size_t room);
bool stl_read_binary(Draft *draft, const char *facets, size_t count, size_t room);
