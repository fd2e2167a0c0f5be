/*
 * What a command is, and what it is given.
 *
 * To add one, write src/cli/command_NAME.c and define `const rc_command rc_command_NAME` in it.
 * Dispatch, help, the manual page and shell completion all follow from that descriptor.
 *
 * A function that takes the call, and fails, has seen to it that the user hears why.
 */
#ifndef RC_CLI_COMMAND_H
#define RC_CLI_COMMAND_H

#include "base/monitor.h"
#include "db/open.h"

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
    const char *details;        /**< Paragraphs, with a line break between them; or NULL. */
    const rc_option *options;   /**< Its own, or NULL. */
    bool loads;                 /**< It takes rc_shared_options. */
    bool (*run)(rc_call *call); /**< Whether it succeeded. */
} rc_command;

/** Every command, by name, and then NULL. */
extern const rc_command *const rc_commands[];

extern const rc_option rc_shared_options[];

/** An option as it stood on the command line. A flag's value is "". */
typedef struct rc_given {
    const rc_option *option;
    const char *value;
} rc_given;

/** What a terminal shows while a load takes long enough to notice. */
typedef struct rc_bar {
    rc_progress progress;
    rc_monitor monitor;
    pthread_t painter;
    bool is_active;
} rc_bar;

/** One run of a command. All that it holds is freed when the command returns. */
struct rc_call {
    const rc_command *command;
    const char *program;   /**< argv[0] */
    const char **operands; /**< They end with NULL. */
    size_t operand_count;
    rc_given *given; /**< It ends with one that has no option. */
    size_t given_count;
    rc_request request;     /**< From the shared options. Change it before rc_call_open. */
    rowcast_schema *schema; /**< After rc_call_load_schema. */
    rowcast_db *db;         /**< After rc_call_open. */
    rc_bar bar;

    rowcast_report faults; /**< Those not shown yet. What is left here is shown at the end. */
    bool keeps_faults;     /**< The command shows `faults` in a form of its own. */
    bool is_wrong;         /**< It failed because of its command line. */

    rc_buffer text;     /**< The result. Once this has failed, the call has run out of memory. */
    const char *output; /**< The file for the result, or NULL for standard output. */
    FILE *stream;       /**< After rc_call_stream. */
    rc_os_output draft; /**< Behind `stream`, if there is an `output`. */

    rc_files *files;                /**< All that the call reads comes through this. */
    char replaced[RC_OS_PATH_SIZE]; /**< The real path of `output`, if that is a file already. */
    atomic_bool reads_output;

    rc_arena arena;
};

static inline const char *rc_plural(size_t count)
{
    return count == 1 ? "" : "s";
}

/* options.c */

/** The command with this name, or NULL. */
const rc_command *rc_command_named(const char *name);

/** Fills `call` from the arguments that follow the command's name. */
bool rc_call_parse(rc_call *call, int count, char **arguments);

/** The last value of an option, "" for a flag, or NULL if it was not given. */
const char *rc_call_option(const rc_call *call, const char *name);

/** The command's own options, then the shared ones if it takes them, then --help; then NULL. */
const rc_option *rc_option_at(const rc_command *command, size_t index);

/** Whether an argument is an option. A negative number is an operand, so that it can be a key. */
bool rc_is_option(const char *argument);

/** The option that `argument` names, or NULL, and the value that is joined to it, or NULL. */
rc_given rc_option_in(const rc_command *command, const char *argument);

/** What the operand at `index` is, such as "[KEY...]". Empty if there can be none. */
rc_text rc_operand_at(const rc_command *command, size_t index);

/** An argument for a message. An address is cut short, since it may hold a password. */
rc_phrase rc_quote_argument(const char *argument);

/* help.c */

/* Paragraphs that the help and the manual page share. */
#define RC_HELP_PURPOSE "load game data into typed C structs, by a schema"
#define RC_HELP_SCHEMA                                                                             \
    "SCHEMA is a schema file. One that 'rowcast gen --compiled' wrote, or a snapshot, also "       \
    "serves, and needs no Python."
#define RC_HELP_STATUS                                                                             \
    "The exit status is 0 on success; 1 for a fault in the schema or the data, a file that "       \
    "cannot be read or written, or a key that is not there; and 2 for a wrong call."

/** Appends to `text` the command's usage and options, or with no command the list of them. */
void rc_call_help(rc_call *call);

/** An option's choices, with commas between them but for the `last` joint. */
const char *rc_call_choices(rc_call *call, const rc_option *option, const char *last);

/** What an option does, with its choices. */
const char *rc_call_describe(rc_call *call, const rc_option *option);

/* faults.c */

/** Text that lasts as long as the call. If memory runs out it is "", and the call will fail. */
const char *rc_call_format(rc_call *call, const char *format, ...) RC_PRINTF(2, 3);

/** Prints what is wrong with the command line, and where to find help. Returns false. */
bool rc_call_wrong(rc_call *call, const char *format, ...) RC_PRINTF(2, 3);

/** Takes the outcome of a library call: frees `report` and shows its faults. True for success. */
bool rc_call_outcome(rc_call *call, rowcast_status status, rowcast_report *report);

/** Whether `stream` is a terminal that takes escape sequences. */
bool rc_takes_escapes(FILE *stream);

/** Whether `stream` is such a terminal, whose user has not turned colour off. */
bool rc_wants_colour(FILE *stream);

/* faults_json.c */

const char *rc_severity_name(rowcast_severity severity);

/** Appends the object that `check --json` prints. */
void rc_write_faults(rc_buffer *into, const rowcast_report *report, bool passed);

/* load.c */

/** Loads the schema that the first operand names. The data's path defaults to its folder. */
bool rc_call_load_schema(rc_call *call);

/** Makes the table with this name `request.only`, after loading the schema if need be. */
bool rc_call_choose_table(rc_call *call, const char *name);

/** Opens `request` as `db`, after loading the schema if need be. */
bool rc_call_open(rc_call *call);

/** The records of `request.only` in `db`. */
const rowcast_table *rc_call_rows(const rc_call *call, const rowcast_db *db);

/** Appends to `text` the line "LABEL: N records in M tables". */
void rc_call_totals(rc_call *call, const char *label, const rowcast_db *db);

/* progress.c */

/** Sets `request.progress`, if standard error is a terminal. Print nothing until it stops. */
void rc_call_start_bar(rc_call *call);
void rc_call_stop_bar(rc_call *call);

/* overwrite.c */

/** From now on, notices whether the call reads its `output`. */
void rc_call_notice_inputs(rc_call *call);

/** For rc_call_stream: refuses an `output` that the call has read. */
bool rc_call_spare_inputs(rc_call *call);

/* record.c: for the operands "SCHEMA TABLE [KEY...]" */

/** Opens that table as `request.only`, if its key has that many parts. */
bool rc_call_open_keyed(rc_call *call);

/** The record with that key. */
const void *rc_call_find_record(rc_call *call, const rowcast_db *db);

/* differences.c */

/**
 * Lists in `text` how the call's tables differ, as JSON under --json, and returns how often. A long
 * list is drained to standard output as it grows.
 */
size_t rc_call_list_differences(rc_call *call, const rowcast_db *old, const rowcast_db *new);

/* generator.c */

/**
 * Runs the generator on the first operand with `arguments`, which end with NULL, and with any
 * --group, --compiled and --check of the call. What it prints is appended to `output`.
 */
bool rc_call_generator(rc_call *call, const char *const *arguments, rc_buffer *output);

/* result.c */

/** Where the result goes, for a command that has read all, and drains `text` as it grows. */
FILE *rc_call_stream(rc_call *call);

/** Writes what is left of `text`, and puts the file in place. A closed pipe is no fault. */
bool rc_call_deliver(rc_call *call);

/** Removes a file that was not delivered. */
void rc_call_discard(rc_call *call);

/* page.cmake */

/** All of the page of `rowcast report` but its data, which follows as JSON in script elements. */
extern const unsigned char rc_page_start[];

#endif
