/* The baseline: a game that keeps its whole state in one JSON file, through cJSON. */
#ifndef BENCH_WHOLE_H
#define BENCH_WHOLE_H

#include "state.rowcast.h"

/** Replaces the file, and syncs it and its folder. */
void whole_write(const char *folder, const state_player *player);

/** Reads the file into structs that own their text. */
void whole_read(const char *folder, state_player *player);

#endif
