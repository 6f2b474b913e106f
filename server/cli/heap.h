/* A command is over within milliseconds, and page faults are a good part of those. */
#pragma once

/* Has malloc keep what is freed, and take its first memory in huge pages where the system offers
 * them. Call it before any thread starts. */
void heap_prepare_for_command(void);
