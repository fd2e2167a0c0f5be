/* rowcast bake: the whole db as one snapshot. */
#include "base/path.h"
#include "cli/command.h"
#include "cli/system.h"
#include "snapshot/bake.h"
#include "snapshot/frame.h"

typedef enum old_file { OLD_NONE, OLD_FOREIGN, OLD_SNAPSHOT, OLD_SAME } old_file;

/** What the output holds, beside `text`. It has a file system of its own, as it is no input. */
static old_file look_at_output(rc_call *call)
{
    rc_files *files = rc_files_new(NULL, NULL);
    rc_file file = {0};
    rc_buffer content = {0};
    old_file old = OLD_NONE;
    call->text.failed |= !files;
    if (files && rc_file_open(files, call->output, &file) == ROWCAST_OK && file.size)
        old = rc_is_snapshot(&file) ? OLD_SNAPSHOT : OLD_FOREIGN;
    if (old == OLD_SNAPSHOT && file.size == call->text.size &&
        rc_file_read_all(&file, &content) == ROWCAST_OK &&
        memcmp(content.data, call->text.data, content.size) == 0)
        old = OLD_SAME;
    rc_buffer_free(&content);
    rc_file_close(&file);
    rc_files_free(files);
    return old;
}

static bool run(rc_call *call)
{
    const char *path = call->output;
    if (!rc_call_option(call, "output"))
        return rc_call_wrong(call, "bake needs -o FILE.rcs");
    if (!path && rc_system_is_terminal(stdout))
        return rc_call_wrong(call, "a snapshot is not for a terminal: use -o FILE.rcs");
    if (path && !rc_text_is_caseless(rc_path_extension(rc_text_of(path)), "rcs") &&
        look_at_output(call) == OLD_FOREIGN)
        return rc_call_wrong(call, "%s is not a snapshot, so it is not replaced; use -o FILE.rcs",
                             path);
    if (!rc_call_open(call))
        return false;
    if (!rc_bake(rc_db_of(call->db), (rc_text){NULL, 0}, &call->text, &(rc_place){.file = path},
                 &call->faults))
        return rc_call_outcome(call, call->faults.status, NULL);
    return (path && rc_call_option(call, "if-changed") && look_at_output(call) == OLD_SAME) ||
           rc_call_deliver(call);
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
