/*
 * Runs a scenario once as it is, and then again for each call in it that can fail: an allocation,
 * a read, a write, a thread's start. Every run must note the same results, and leak nothing.
 *
 *     SWEEP("open", SWEEP_EVERY_CALL) {
 *         SWEEP_STEP(rowcast_open(&game_schema, path, NULL, &db, NULL), !db);
 *         sweep_note_db(db);
 *         rowcast_close(db);
 *     }
 */
#ifndef TESTS_SWEEP_H
#define TESTS_SWEEP_H

#include <cjson/cJSON.h>
#include <rowcast/reflect.h>

#include "faults.h"
#include "support/support.h"

typedef enum sweep_reach {
    /** Each call fails alone. Each new call site also fails with all later calls of its kind. */
    SWEEP_EVERY_CALL,
    /** Only calls whose innermost callers this test has not yet seen. $SWEEP_ALL overrides it. */
    SWEEP_NEW_SITES
} sweep_reach;

#define SWEEP(name, reach) for (sweep_begin(name, reach); sweep_next();)
void sweep_begin(const char *name, sweep_reach reach);
bool sweep_next(void);

/**
 * Makes a call while faults can strike, and notes its status. If it owns up to a fault, `unharmed`
 * must hold, and the call is made again with none. So a run always gets to its end.
 */
#define SWEEP_STEP(call, unharmed)                                                                 \
    while (sweep_arm(), sweep_refused(call))                                                       \
    SWEEP_EXPECT(unharmed)

/** Faults strike, on any thread, from here until sweep_disarm or sweep_refused. */
void sweep_arm(void);

/** Whether a fault struck since sweep_arm. */
bool sweep_disarm(void);

/** Disarms. If `status` tells of a fault that struck, no more will. Any other status is noted. */
bool sweep_refused(rowcast_status status);

/** No more faults strike in this run. */
void sweep_relent(void);

/** Unless `condition` holds, shows the call that was failed. The test then fails at its end. */
#define SWEEP_EXPECT(condition) ((condition) ? (void)0 : sweep_complain("not so: %s", #condition))
void sweep_complain(const char *format, ...) __attribute__((format(printf, 1, 2)));

/**
 * For the rest of this test, each allocation of one more library fails too, whatever the reach. The
 * library must be loaded, and the test fails unless one of those faults leads to a refusal.
 */
void sweep_inside(fault_kind kind);

/** Ends a test, which must have drawn no complaint, and have had a call refuse at least once. */
void sweep_finish(void);

/** For `options.allocator`. The library's default allocator and cJSON's fail too. */
extern const rowcast_allocator sweep_allocator;

/** The results of this run, for fprintf. */
FILE *sweep_notes(void);

/** The results of the run that had no fault. */
const char *sweep_clean_notes(void);

/* notes.c: all disarmed */

void sweep_note_value(rowcast_value value);
void sweep_note_tree(const cJSON *tree);

/** Every record, and the index tree. */
void sweep_note_db(const rowcast_db *db);

/** A checksum of the names and bytes of the files in a folder, hidden ones included. */
uint64_t sweep_folder_sum(const char *folder);

#endif
