/* rowcast bake: the whole db as one snapshot. */
#include "base/path.h"
#include "cli/command.h"
#include "cli/system.h"
#include "snapshot/bake.h"
#include "snapshot/frame.h"

typedef enum old_file { OLD_NONE, OLD_OTHER, OLD_SNAPSHOT, OLD_SAME } old_file;

/** What is at `path`. It is compared with `bytes`, unless that is NULL. */
static old_file look_at(const char *path, const rc_buffer *bytes)
{
    rc_files *files = rc_files_new(NULL, NULL);
    rc_file file = {0};
    rc_buffer content = {0};
    old_file old = OLD_NONE;
    if (files && rc_file_open(files, path, &file) == ROWCAST_OK && file.size)
        old = rc_is_snapshot(&file) ? OLD_SNAPSHOT : OLD_OTHER;
    if (old == OLD_SNAPSHOT && bytes && file.size == bytes->size &&
        rc_file_read_all(&file, &content) == ROWCAST_OK &&
        rc_text_equal(rc_text_in(&content), rc_text_in(bytes)))
        old = OLD_SAME;
    rc_buffer_free(&content);
    rc_file_close(&file);
    rc_files_free(files);
    return old;
}

static rc_exit check_output(rc_call *call, const char *path)
{
    if (!path || !*path)
        return rc_call_wrong(call, "bake needs -o FILE.rcs");
    if (strcmp(path, "-") == 0)
        return rc_system_is_terminal(stdout)
                   ? rc_call_wrong(call, "a snapshot is not for a terminal: use -o FILE.rcs")
                   : RC_EXIT_OK;
    if (!rc_text_is_caseless(rc_path_extension(rc_text_of(path)), "rcs") &&
        look_at(path, NULL) == OLD_OTHER)
        return rc_call_wrong(call, "%s is not a snapshot, so it is not replaced; use -o FILE.rcs",
                             path);
    return RC_EXIT_OK;
}

static rc_exit run(rc_call *call)
{
    const char *path = rc_call_option(call, "output");
    rc_exit outcome = check_output(call, path);
    if (!outcome)
        outcome = rc_call_open(call);
    if (outcome)
        return outcome;
    rc_buffer bytes = {0};
    if (!rc_bake(rc_db_of(call->db), (rc_text){NULL, 0}, &bytes, &(rc_place){.file = path},
                 &call->faults))
        outcome = rc_call_outcome(call, call->faults.status, NULL);
    if (outcome || !rc_call_option(call, "if-changed") || look_at(path, &bytes) != OLD_SAME)
        return rc_call_deliver(call, path, outcome, &bytes);
    rc_buffer_free(&bytes);
    return RC_EXIT_OK;
}

static const rc_option options[] = {
    {.name = "output",
     .letter = 'o',
     .value = "FILE",
     .help = "the snapshot to write, NAME.rcs; - is standard output"},
    {.name = "if-changed", .help = "leave the file alone if it has these bytes already"},
    {.name = "strict", .help = "treat warnings as errors"},
    {0},
};

const rc_command rc_command_bake = {
    .name = "bake",
    .summary = "write the data as a snapshot, which opens without parsing",
    .operands = "SCHEMA",
    .details = "The snapshot holds every table with its indexes, the index tree and the schema. It "
               "can stand for the data, in --data or rowcast_open, and for SCHEMA.\n"
               "The same input gives the same bytes. After a fault or a crash, the old file is "
               "whole.",
    .options = options,
    .loads = true,
    .run = run,
};
