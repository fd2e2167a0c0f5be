/* Writes cJSON trees exactly, which cJSON's own printer does not. */
#include "untyped/print.h"

#include <math.h>
#include <rowcast/untyped.h>

#include "base/json_tree.h"
#include "base/number.h"
#include "base/platform.h"
#include "base/utf8.h"

typedef struct printer {
    rc_buffer *into;
    size_t depth;
    const char *fault; /**< Why it stopped. */
    const char *path;  /**< Of the node that has the fault, such as `[3].price`. */
    rc_arena arena;
} printer;

static bool refuse(printer *self, const char *fault)
{
    self->fault = fault;
    return false;
}

/** Its `data` is NULL unless it is UTF-8. */
static rc_text text_in(const char *string)
{
    rc_text text = string ? rc_text_of(string) : (rc_text){0};
    return string && rc_utf8_valid_prefix(text) == text.length ? text : (rc_text){0};
}

static bool print_string(printer *self, const char *string)
{
    rc_text text = text_in(string);
    if (!text.data)
        return refuse(self, "text that is not UTF-8");
    rc_json_quote(self->into, text);
    return true;
}

static bool print_number(printer *self, const cJSON *node)
{
    char digits[RC_NUMBER_SIZE];
    int64_t integer = 0;
    if (!isfinite(node->valuedouble))
        return refuse(self, "NaN or infinity");
    size_t length = rowcast_untyped_int(node, &integer) && integer
                        ? rc_write_signed(integer, digits)
                        : rc_write_real(node->valuedouble, false, digits);
    rc_buffer_append(self->into, digits, length);
    /* As bare digits, a large double would read back as an exact integer, in a raw node. */
    if (fabs(node->valuedouble) > (double)RC_LARGEST_EXACT && !strpbrk(digits, ".e"))
        rc_buffer_puts(self->into, ".0");
    return true;
}

static bool print_raw(printer *self, const char *text)
{
    if (!text_in(text).data)
        return refuse(self, "text that is not UTF-8");
    rc_json json;
    rc_json_open_text(&json, rc_text_of(text), &self->arena);
    json.depth = (uint32_t)self->depth;
    rc_json_copy(&json, rc_json_value(&json), self->into);
    bool is_json = rc_json_finish(&json) || json.out_of_memory;
    self->into->failed |= json.out_of_memory;
    rc_arena_reset(&self->arena);
    return is_json || refuse(self, "a raw node that is not JSON");
}

static bool holds_containers(const cJSON *node)
{
    for (const cJSON *child = node->child; child; child = child->next)
        if (child->child)
            return true;
    return false;
}

static void break_line(const printer *self)
{
    char *line = rc_buffer_extend(self->into, 1 + 2 * self->depth);
    if (line) {
        line[0] = '\n';
        memset(line + 1, ' ', 2 * self->depth);
    }
}

/** Puts the step to a child that failed before the path. Returns false. */
static bool trace_back(printer *self, const char *name, size_t position)
{
    const char *path = text_in(name).data
                           ? rc_arena_printf(&self->arena, ".%s%s", name, self->path)
                           : rc_arena_printf(&self->arena, "[%zu]%s", position, self->path);
    self->into->failed |= !path;
    self->path = path ? path : "";
    return false;
}

static bool print_node(printer *self, const cJSON *node);

static bool print_container(printer *self, const cJSON *node, const char *brackets)
{
    if (self->depth++ == RC_MAX_DEPTH)
        return refuse(self, "nesting past the limit of 64 levels");
    bool is_object = brackets[0] == '{';
    bool is_broken = holds_containers(node);
    rc_buffer_append(self->into, brackets, 1);
    size_t position = 0;
    for (const cJSON *child = node->child; child; child = child->next, position++) {
        if (position)
            rc_buffer_append(self->into, ", ", is_broken ? 1 : 2);
        if (is_broken)
            break_line(self);
        if (is_object && print_string(self, child->string))
            rc_buffer_append(self->into, ": ", 2);
        if (self->fault || !print_node(self, child))
            return trace_back(self, is_object ? child->string : NULL, position);
    }
    self->depth--;
    if (is_broken)
        break_line(self);
    rc_buffer_append(self->into, brackets + 1, 1);
    return true;
}

static bool print_node(printer *self, const cJSON *node)
{
    switch (node->type & 0xFF) {
    case cJSON_NULL: rc_buffer_puts(self->into, "null"); return true;
    case cJSON_False: rc_buffer_puts(self->into, "false"); return true;
    case cJSON_True: rc_buffer_puts(self->into, "true"); return true;
    case cJSON_Number: return print_number(self, node);
    case cJSON_String: return print_string(self, node->valuestring);
    case cJSON_Raw: return print_raw(self, node->valuestring);
    case cJSON_Array: return print_container(self, node, "[]");
    case cJSON_Object: return print_container(self, node, "{}");
    default: return refuse(self, "a node of no type");
    }
}

bool rc_untyped_print(rc_buffer *into, const cJSON *tree, const rc_place *place,
                      rowcast_report *report)
{
    printer self = {into, .path = "", .arena.heap = into->heap};
    if (!print_node(&self, tree))
        rc_report_error(report, ROWCAST_CODE_VALUE, place, "%s%scannot write %s",
                        self.path + (*self.path == '.'), *self.path ? ": " : "", self.fault);
    rc_arena_free(&self.arena);
    rc_buffer_puts(into, "\n");
    return into->failed ? rc_report_fail(report, ROWCAST_ERROR_MEMORY) : !self.fault;
}

rowcast_status rowcast_untyped_write(const cJSON *tree, const char *path, rowcast_report **report)
{
    rowcast_report faults = {0};
    rc_buffer text = {0};
    rc_place place = {.file = path};
    if (!tree || !path) {
        rc_report_error(&faults, ROWCAST_CODE_CALL, NULL, "writing needs a tree and a path");
    } else if (rc_untyped_print(&text, tree, &place, &faults)) {
        rc_os_output output;
        rc_os_output_open(&output, path);
        rc_os_output_write(&output, text.data, text.size);
        if (!rc_os_output_commit(&output))
            rc_report_error(&faults, ROWCAST_CODE_SOURCE, &place, "cannot write the file: %s",
                            rc_os_error_text(output.error).text);
    }
    rc_buffer_free(&text);
    return rc_report_deliver(&faults, report);
}
