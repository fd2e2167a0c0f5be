/* What the fuzz targets share. docs/fuzzing.md describes an input. */
#ifndef TESTS_FUZZ_H
#define TESTS_FUZZ_H

#include <rowcast/reflect.h>

#include "base/text.h"
#include "db/open.h"

/** Ends the program as a finding. `shown` is further text for whoever reads it. */
_Noreturn void fuzz_fail(const char *claim, const char *shown);
#define FUZZ_REQUIRE(claim, shown) ((claim) ? (void)0 : fuzz_fail(#claim, shown))
void fuzz_require_same(const char *claim, const char *wanted, const char *found);

/* Inputs ----------------------------------------------------------------------------------- */

/** The bytes, with a NUL after them. Never NULL. */
const char *fuzz_copy(rc_arena *arena, const char *bytes, size_t size);

#define FUZZ_MAX_FILES 96

/** Named pieces of bytes. What is added when it is full is dropped. */
typedef struct fuzz_files {
    rowcast_buffer items[FUZZ_MAX_FILES];
    size_t count;
} fuzz_files;

void fuzz_files_add(fuzz_files *files, const char *name, rc_text content);

/** `data` is NULL if there is none. */
rc_text fuzz_files_find(const fuzz_files *files, const char *name);

/** A file system that lasts as long as `arena`. */
const rowcast_files *fuzz_hooks(const rowcast_buffer *buffers, size_t count, rc_arena *arena);

/** Cuts an input at its `==> NAME <==` lines. The parts point into it. */
void fuzz_split(rc_text input, rc_arena *arena, fuzz_files *parts);

/** An input, ready to load. */
typedef struct fuzz_case {
    rc_arena arena;
    fuzz_files parts;
    fuzz_files files;       /**< The data folder. */
    rc_request request;     /**< With a NULL schema if the input's own was refused. */
    rowcast_schema *loaded; /**< The input's own schema, if it has one. */
} fuzz_case;

void fuzz_case_start(fuzz_case *self, rc_text input);
void fuzz_case_end(fuzz_case *self);
bool fuzz_has_switch(const fuzz_case *self, char letter);

/** Replaces the files named `BOOK.xlsx/PART` with archives that hold them. */
void fuzz_zip_workbooks(fuzz_files *files, rc_arena *arena);

/** A copy of the request's schema, which then is the request's. Returns its tables, to edit. */
rowcast_table_info *fuzz_edit_tables(rc_request *request, rc_arena *arena);

/* Oracles ---------------------------------------------------------------------------------- */

/** Requires a report to be well formed and to agree with `status`. Frees it; returns its text. */
const char *fuzz_judge_report(rowcast_status status, rowcast_report *report, rc_arena *arena);

/** What a load gave. Close `db`, which is NULL after a failure. */
typedef struct fuzz_outcome {
    rowcast_db *db;
    const char *records; /**< As JSON; "" after a failure. */
    const char *faults;
} fuzz_outcome;

fuzz_outcome fuzz_open(rc_request request, const fuzz_files *files, rc_arena *arena);

/** Asks each index for each record. Unless `exact`, any record of the table is a right answer. */
void fuzz_judge_queries(const rowcast_db *db, bool exact);

/** A snapshot of the db, in `arena`. */
rc_text fuzz_bake(const rowcast_db *db, rc_arena *arena);

/** Loads the case, and applies every oracle that its switches ask for. Whether it loaded. */
bool fuzz_judge_load(fuzz_case *self);

/* Targets ---------------------------------------------------------------------------------- */

typedef struct fuzz_target {
    const char *name;
    bool (*run)(fuzz_case *self); /**< Whether the library accepted the input. */
    const char *mutated;          /**< Globs, with spaces between, for the parts to mutate. */
    bool keeps_size;              /**< The parts hold offsets, so no byte may move. */
} fuzz_target;

/** NULL if there is none. */
const fuzz_target *fuzz_target_named(rc_text name);
bool fuzz_run(const fuzz_target *target, rc_text input);

bool fuzz_save(fuzz_case *self);

#endif
