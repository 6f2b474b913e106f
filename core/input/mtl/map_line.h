/* The rest of an MTL map line: a file name, with options before or after it. */
#pragma once

#include "input/mtl/mtl.h"
#include "input/text/lexer.h"

MapLine map_line_plain(Bytes file, size_t line);

/* The file name may come out empty. */
bool map_line_read(Lexer *lexer, MapLine *map);
