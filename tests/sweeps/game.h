/* The data of game.schema. */
#ifndef TESTS_GAME_H
#define TESTS_GAME_H

#include "game.rowcast.h"
#include "sweep.h"

#define GAME_FILE_COUNT 11

/** The data, a package `mod`, and the manifest `game.json`, which names both. */
extern const rowcast_buffer game_files[GAME_FILE_COUNT];

/** Writes those to a new folder, and makes that the current one. */
void game_enter(void);

/** One thread, the sweep's allocator, and what the manifest says. */
rowcast_options game_options(void);

/** Opens the current folder with no fault. */
rowcast_db *game_open(void);

/** Replaces a file. It is quicker than test_write, and keeps no memory. */
void game_edit(const char *path, const char *text);

#endif
