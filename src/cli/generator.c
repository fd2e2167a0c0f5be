/* Finding the Python generator beside this program, running it, and reading its faults. */
#include <errno.h>

#include "base/number.h"
#include "base/path.h"
#include "cli/command.h"
#include "cli/system.h"

static const char *find_python(void)
{
#ifdef ROWCAST_PYTHON
    if (rc_system_exists(ROWCAST_PYTHON))
        return ROWCAST_PYTHON;
#endif
    return "python3";
}

static const char *find_generator(rc_call *call)
{
    /* Where it is in a build tree, and where it is once installed. */
    static const char *const places[] = {"share/rowcast/rowcast_codegen",
                                         ROWCAST_GENERATOR_FROM_BIN};
    const char *program = rc_system_program(&call->arena, call->program);
    for (size_t i = 0; program && i < RC_COUNT(places); i++) {
        rc_text folder = rc_path_folder(rc_text_of(program));
        const char *path =
            rc_arena_printf(&call->arena, "%.*s/%s", RC_TEXT_ARGS(folder), places[i]);
        if (path && rc_system_exists(path))
            return path;
    }
    return NULL;
}

/** Takes ":NUMBER" off the end of `place`. Returns 0 if that is not there. */
static uint32_t take_last_number(rc_text *place)
{
    size_t start = place->length;
    while (start && rc_is_digit(place->data[start - 1]))
        start--;
    int64_t number = 0;
    if (!start || place->data[start - 1] != ':' ||
        !rc_scan_integer(place->data + start, place->data + place->length, &number))
        return 0;
    place->length = start - 1;
    return (uint32_t)number;
}

/** Keeps a line of the form "FILE:LINE:COLUMN: error: MESSAGE" as a fault. */
static void keep_fault(rc_call *call, rc_text line)
{
    static const char *const marks[] = {
        [ROWCAST_WARNING] = ": warning: ", [ROWCAST_ERROR] = ": error: "};
    const char *warning = rc_text_find(line, rc_text_of(marks[ROWCAST_WARNING]));
    const char *error = rc_text_find(line, rc_text_of(marks[ROWCAST_ERROR]));
    const char *mark = error && (!warning || error < warning) ? error : warning;
    if (!mark)
        return;
    rc_fault fault = {.severity = mark == error ? ROWCAST_ERROR : ROWCAST_WARNING,
                      .code = ROWCAST_CODE_SCHEMA};
    rc_text place = {line.data, (size_t)(mark - line.data)};
    rc_text message = rc_text_after(line, place.length + strlen(marks[fault.severity]));
    uint32_t last = take_last_number(&place);
    uint32_t first = take_last_number(&place);
    fault.place.line = first ? first : last;
    fault.place.column = first ? last : 0;
    fault.place.file = rc_arena_text(&call->arena, place.data, place.length);
    fault.place.rank = call->faults.count;
    rc_report_add(&call->faults, &fault, "%.*s", RC_TEXT_ARGS(message));
}

static void keep_faults(rc_call *call, const char *errors, bool failed)
{
    for (rc_text rest = rc_text_of(errors); rest.length;)
        keep_fault(call, rc_text_take_until(&rest, '\n'));
    if (failed && !rowcast_report_total(&call->faults, ROWCAST_ERROR))
        rc_call_fail(call, ROWCAST_CODE_SCHEMA, call->operands[0], "the generator failed: %s",
                     errors);
}

static rc_exit run(rc_call *call, const char *const *arguments, rc_buffer *output)
{
    rc_buffer errors = {0};
    int status = rc_system_run(arguments, output, call->keeps_faults ? &errors : NULL);
    if (status < 0)
        rc_call_fail(call, ROWCAST_CODE_SOURCE, call->operands[0],
                     "cannot run %s: %s; only a compiled schema is read without Python",
                     arguments[0], strerror(errno));
    else if (status > RC_EXIT_WRONG_CALL)
        rc_call_fail(call, ROWCAST_CODE_SOURCE, call->operands[0],
                     "the generator stopped with the status %d", status);
    else if (call->keeps_faults)
        keep_faults(call, rc_buffer_text(&errors), status != 0);
    rc_buffer_free(&errors);
    return status == RC_EXIT_OK || status == RC_EXIT_WRONG_CALL ? (rc_exit)status : RC_EXIT_FAULT;
}

rc_exit rc_call_generator(rc_call *call, const char *const *arguments, rc_buffer *output)
{
    const char *generator = find_generator(call);
    if (!generator)
        return rc_call_fail(call, ROWCAST_CODE_SOURCE, NULL,
                            "the generator is missing: it belongs at %s from this program's folder",
                            ROWCAST_GENERATOR_FROM_BIN);
    const char *schema = call->operands[0];
    if (*schema == '-')
        schema = rc_arena_printf(&call->arena, "./%s", schema);
    size_t extra = 0;
    while (arguments[extra])
        extra++;
    const char *const first[] = {find_python(), "-I", "-S", generator, schema};
    size_t count = RC_COUNT(first);
    const char **all =
        RC_NEW(&call->arena, const char *, count + extra + 2 * call->given_count + 2);
    if (!schema || !all)
        return rc_call_outcome(call, ROWCAST_ERROR_MEMORY, NULL);

    memcpy((void *)all, (const void *)first, sizeof first);
    while (*arguments)
        all[count++] = *arguments++;
    for (size_t i = 0; i < call->given_count; i++) {
        if (strcmp(call->given[i].option->name, "group") == 0) {
            all[count++] = "--group";
            all[count++] = call->given[i].value;
        }
    }
    if (!call->keeps_faults && rc_wants_colour(stderr))
        all[count] = "--color";
    return run(call, all, output);
}
