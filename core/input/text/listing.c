#include "input/text/listing.h"

#include <stdarg.h>
#include <stdio.h>

enum { TAIL_BYTES = 32 };

void listing_add(Listing *listing, const char *format, ...) {
    char item[sizeof listing->text - 2 * (size_t)TAIL_BYTES];
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(item, sizeof item, format, arguments);
    va_end(arguments);

    char *end = listing->text + listing->size;
    size_t room = sizeof listing->text - listing->size;
    if (listing->count && (listing->left_out || size + 2 + TAIL_BYTES > room))
        snprintf(end, room, " and %zu more", ++listing->left_out);
    else
        listing->size += (size_t)snprintf(end, room, "%s%s", listing->count ? ", " : "", item);
    listing->count++;
}
