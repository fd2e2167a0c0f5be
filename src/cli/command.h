/*
 * What a command is, and what it is given.
 *
 * To add one, write src/cli/command_NAME.c and define `const rc_command rc_command_NAME` in it.
 * Dispatch, help, the manual page and shell completion all follow from that descriptor.
 */
#ifndef RC_CLI_COMMAND_H
#define RC_CLI_COMMAND_H

#include "base/platform.h"
#include "db/open.h"

typedef enum rc_exit {
    RC_EXIT_OK,
    RC_EXIT_FAULT,     /**< The schema or data is faulty or out of reach, or a key is not there. */
    RC_EXIT_WRONG_CALL /**< The command line is wrong. */
} rc_exit;

/** A list of options ends with one that has no name. */
typedef struct rc_option {
    const char *name; /**< Without its dashes. */
    char letter;      /**< Its short form, or 0. */
    /** What follows it, or NULL for a flag. FILE and PATH complete as files, DIR as folders. */
    const char *value;
    const char *const *choices; /**< All that the value may be, ending with NULL; or NULL. */
    bool repeats;
    const char *help; /**< A phrase with no full stop. */
} rc_option;

typedef struct rc_call rc_call;

typedef struct rc_command {
    const char *name;
    const char *summary; /**< A phrase with no full stop. NULL hides the command. */
    /** As in "SCHEMA TABLE [KEY...]". The parser holds a call to this. */
    const char *operands;
    const char *details;      /**< Paragraphs, with a line break between them; or NULL. */
    const rc_option *options; /**< Its own, or NULL. */
    bool loads;               /**< It takes rc_shared_options. */
    rc_exit (*run)(rc_call *call);
} rc_command;

/** Every command, by name, and then NULL. */
extern const rc_command *const rc_commands[];

extern const rc_option rc_shared_options[];

/** An option as it stood on the command line. A flag's value is "". */
typedef struct rc_given {
    const rc_option *option;
    const char *value;
} rc_given;

/** One run of a command. All that it holds is freed when the command returns. */
struct rc_call {
    const rc_command *command;
    const char *program; /**< argv[0] */
    const char **operands;
    size_t operand_count;
    rc_given *given;
    size_t given_count;
    rc_request request;     /**< From the shared options. Change it before rc_call_open. */
    rowcast_schema *schema; /**< After rc_call_load_schema. */
    rowcast_db *db;         /**< After rc_call_open. */
    rowcast_report faults;  /**< Those not shown yet. What is left here is shown at the end. */
    bool keeps_faults;      /**< The command shows `faults` in a form of its own. */
    rc_arena arena;
};

static inline const char *rc_plural(size_t count)
{
    return count == 1 ? "" : "s";
}

/* options.c */

/** Fills `call` from the arguments that follow the command's name. */
rc_exit rc_call_parse(rc_call *call, int count, char **arguments);

/** The last value of an option, "" for a flag, or NULL if it was not given. */
const char *rc_call_option(const rc_call *call, const char *name);

/** The command's own options, then the shared ones if it takes them, then --help; then NULL. */
const rc_option *rc_option_at(const rc_command *command, size_t index);

/** An argument for a message. An address is cut short, since it may hold a password. */
rc_phrase rc_quote_argument(const char *argument);

/* faults.c */

/** Prints a message, and where to find help. Returns RC_EXIT_WRONG_CALL. */
rc_exit rc_call_wrong(const rc_call *call, const char *format, ...) RC_PRINTF(2, 3);

/** Adds an error about `file`, which may be NULL. Returns RC_EXIT_FAULT. */
rc_exit rc_call_fail(rc_call *call, rowcast_code code, const char *file, const char *format, ...)
    RC_PRINTF(4, 5);

/** Takes the outcome of a library call: frees `report` and shows its faults. */
rc_exit rc_call_outcome(rc_call *call, rowcast_status status, rowcast_report *report);

/** Prints `faults` on standard error and clears them, unless the command keeps them. */
void rc_call_show_faults(rc_call *call);

/** Whether `stream` is a terminal that takes escape sequences. */
bool rc_takes_escapes(FILE *stream);

/** Whether `stream` is such a terminal, whose user has not turned colour off. */
bool rc_wants_colour(FILE *stream);

/* load.c */

/** Loads the schema that the first operand names. The data's path defaults to its folder. */
rc_exit rc_call_load_schema(rc_call *call);

/** Finds a table by name, after loading the schema if that is still to do. */
rc_exit rc_call_table(rc_call *call, const char *name, const rowcast_table_info **table);

/** Opens `request` as `db`, after loading the schema if that is still to do. */
rc_exit rc_call_open(rc_call *call);

/** The records of a table in `db`, which is of the call's schema. */
const rowcast_table *rc_call_rows(const rc_call *call, const rowcast_db *db,
                                  const rowcast_table_info *table);

/** Appends the line "N records in M tables". */
void rc_write_totals(rc_buffer *into, const rc_call *call, const rowcast_db *db);

/* overwrite.c */

/** Refuses a -o that names a file which the call is about to read. Load any schema first. */
rc_exit rc_call_spare_inputs(rc_call *call);

/* record.c: for the operands "SCHEMA TABLE [KEY...]" */

/** Opens that table as `request.only`, if its key has that many parts. */
rc_exit rc_call_open_keyed(rc_call *call);

/** Finds the record with that key. */
rc_exit rc_call_find_record(rc_call *call, const rowcast_db *db, const void **record);

/* generator.c */

/**
 * Runs the generator on the first operand with `arguments`, which end with NULL, and any --group.
 * What it prints goes to `output`, or with NULL to standard output.
 */
rc_exit rc_call_generator(rc_call *call, const char *const *arguments, rc_buffer *output);

/* result.c */

/** Where a result goes: standard output, or a file that appears whole or not at all. */
typedef struct rc_result {
    FILE *stream;
    rc_buffer text;   /**< On its way to the stream: see rc_drain. */
    const char *name; /**< As the user gave it, or NULL for standard output. */
    rc_os_output output;
} rc_result;

/** `name` is NULL or "-" for standard output. If this succeeds, rc_result_close must follow. */
rc_exit rc_result_open(rc_call *call, const char *name, rc_result *result);

/** If `outcome` is good, writes what is left and puts the file in place. Else it removes that. */
rc_exit rc_result_close(rc_call *call, rc_result *result, rc_exit outcome);

/** If `outcome` is good, writes `bytes` as the whole of the result `name`. It frees them. */
rc_exit rc_call_deliver(rc_call *call, const char *name, rc_exit outcome, rc_buffer *bytes);

/** Prints `text` on standard output, and frees it. */
rc_exit rc_call_print(rc_call *call, rc_buffer *text);

/** Flushes standard output. A closed pipe is no fault, but any other failure is. */
rc_exit rc_call_flush(rc_call *call);

#endif
