/* Finding the Python generator beside this program, running it, and reading its faults. */
#include <errno.h>

#include "base/number.h"
#include "base/path.h"
#include "cli/command.h"
#include "cli/system.h"

static const char *find_generator(rc_call *call)
{
    /* Where it is in a build tree, and where it is once installed. */
    static const char *const places[] = {"share/rowcast/rowcast_codegen",
                                         ROWCAST_GENERATOR_FROM_BIN};
    char program[RC_OS_PATH_SIZE];
    bool is_known = rc_system_program(call->program, program);
    for (size_t i = 0; is_known && i < RC_COUNT(places); i++) {
        rc_text folder = rc_path_folder(rc_text_of(program));
        const char *path = rc_call_format(call, "%.*s/%s", RC_TEXT_ARGS(folder), places[i]);
        if (rc_os_find(rc_call_format(call, "%s/__main__.py", path)) == ROWCAST_OK)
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
    const char *mark = rc_text_find(line, rc_text_of(": error: "));
    if (!mark)
        return;
    rc_text place = {line.data, (size_t)(mark - line.data)};
    rc_text message = rc_text_after(line, place.length + strlen(": error: "));
    uint32_t last = take_last_number(&place);
    uint32_t first = take_last_number(&place);
    rc_place where = {rc_call_format(call, "%.*s", RC_TEXT_ARGS(place)),
                      .line = first ? first : last, .column = first ? last : 0,
                      .rank = call->faults.count};
    rc_report_error(&call->faults, ROWCAST_CODE_SCHEMA, &where, "%.*s", RC_TEXT_ARGS(message));
}

/** Leaves in `output` only the compiled schema, which is one line, and keeps the rest as faults. */
static void keep_faults(rc_call *call, rc_buffer *output, bool failed)
{
    rc_text schema = rc_text_of("");
    for (rc_text rest = rc_text_of(rc_buffer_text(output)); rest.length;) {
        rc_text line = rc_text_take_until(&rest, '\n');
        if (strncmp(line.data, "{\"", 2) == 0)
            schema = line;
        else
            keep_fault(call, line);
    }
    if (failed && !rowcast_report_total(&call->faults, ROWCAST_ERROR))
        rc_report_error(&call->faults, ROWCAST_CODE_SCHEMA, &(rc_place){.file = call->operands[0]},
                        "the generator failed: %s", rc_buffer_text(output));
    if (schema.length)
        memmove(output->data, schema.data, schema.length);
    output->size = schema.length;
}

static bool run(rc_call *call, const char *const *arguments, rc_buffer *output)
{
    rc_place place = {.file = call->operands[0]};
    int status = rc_system_run(arguments, output, call->keeps_faults);
    if (status < 0)
        return rc_report_error(&call->faults, ROWCAST_CODE_SOURCE, &place,
                               "cannot run %s: %s; only a compiled schema is read without Python",
                               arguments[0], strerror(errno));
    if (status > 2)
        return rc_report_error(&call->faults, ROWCAST_CODE_SOURCE, &place,
                               "the generator stopped with the status %d", status);
    if (call->keeps_faults)
        keep_faults(call, output, status != 0);
    call->is_wrong = status == 2;
    return status == 0;
}

static void add_all(rc_buffer *line, const char *const *arguments)
{
    for (; *arguments; arguments++)
        rc_buffer_append(line, (const void *)arguments, sizeof *arguments);
}

bool rc_call_generator(rc_call *call, const char *const *arguments, rc_buffer *output)
{
    const char *python = rc_os_find(ROWCAST_PYTHON) == ROWCAST_OK ? ROWCAST_PYTHON : "python3";
    const char *generator = find_generator(call);
    if (!generator)
        return rc_report_error(
            &call->faults, ROWCAST_CODE_SOURCE, NULL,
            "the generator is missing: it belongs at %s from this program's folder",
            ROWCAST_GENERATOR_FROM_BIN);
    rc_buffer line = {0};
    add_all(&line, (const char *[]){python, "-I", "-S", generator, NULL});
    add_all(&line, arguments);
    for (const rc_given *given = call->given; given->option; given++) {
        rc_text name = rc_text_of(given->option->name);
        if (rc_text_is(name, "group") || rc_text_is(name, "compiled"))
            add_all(&line,
                    (const char *[]){rc_call_format(call, "--%s", name.data), given->value, NULL});
        else if (rc_text_is(name, "check"))
            add_all(&line, (const char *[]){"--check", NULL});
    }
    if (!call->keeps_faults && rc_wants_colour(stderr))
        add_all(&line, (const char *[]){"--color", NULL});
    const char *last[] = {"--", call->operands[0], NULL};
    rc_buffer_append(&line, (const void *)last, sizeof last);
    call->text.failed |= line.failed;
    bool succeeded = !call->text.failed && run(call, (const char *const *)line.data, output);
    rc_buffer_free(&line);
    return succeeded;
}
