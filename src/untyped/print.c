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
    const char *fault;               /**< Why it stopped. */
    size_t depth;                    /**< After a fault, that of the node that has it. */
    const cJSON *path[RC_MAX_DEPTH]; /**< The arrays and objects that are open. */
    const cJSON *node;               /**< The one that is being printed. */
} printer;

static bool refuse(printer *self, const char *fault)
{
    self->fault = fault;
    return false;
}

static bool is_text(const char *string)
{
    return string && rc_utf8_valid_prefix(rc_text_of(string)) == strlen(string);
}

static bool print_string(printer *self, const char *string)
{
    if (!is_text(string))
        return refuse(self, "text that is not UTF-8");
    rc_json_quote(self->into, rc_text_of(string));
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
    if (!is_text(text))
        return refuse(self, "text that is not UTF-8");
    rc_arena scratch = {.heap = self->into->heap};
    rc_json json;
    rc_json_open_text(&json, rc_text_of(text), &scratch);
    json.depth = (uint32_t)self->depth;
    rc_json_copy(&json, rc_json_value(&json), self->into);
    bool is_json = rc_json_finish(&json) || json.out_of_memory;
    self->into->failed |= json.out_of_memory;
    rc_arena_free(&scratch);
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

static bool print_node(printer *self, const cJSON *node);

static bool print_container(printer *self, const cJSON *node, const char *brackets)
{
    if (self->depth == RC_MAX_DEPTH)
        return refuse(self, "nesting past the limit of 64 levels");
    bool is_broken = holds_containers(node);
    self->path[self->depth++] = node;
    rc_buffer_append(self->into, brackets, 1);
    for (const cJSON *child = node->child; child; child = child->next) {
        if (child != node->child)
            rc_buffer_append(self->into, ", ", is_broken ? 1 : 2);
        if (is_broken)
            break_line(self);
        self->node = child;
        if (brackets[0] == '{') {
            if (!print_string(self, child->string))
                return false;
            rc_buffer_append(self->into, ": ", 2);
        }
        if (!print_node(self, child))
            return false;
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

/** The way to the node that has the fault, such as `[3].price`. */
static void write_path(const printer *self, rc_buffer *into)
{
    for (size_t level = 0; level < self->depth; level++) {
        const cJSON *step = level + 1 < self->depth ? self->path[level + 1] : self->node;
        size_t position = 0;
        for (const cJSON *child = self->path[level]->child; child != step; child = child->next)
            position++;
        if (cJSON_IsObject(self->path[level]) && is_text(step->string))
            rc_buffer_printf(into, "%s%s", level ? "." : "", step->string);
        else
            rc_buffer_printf(into, "[%zu]", position);
    }
}

bool rc_untyped_print(rc_buffer *into, const cJSON *tree, const rc_place *place,
                      rowcast_report *report)
{
    printer self = {.into = into};
    if (print_node(&self, tree))
        return (rc_buffer_puts(into, "\n") && !into->failed) ||
               rc_report_fail(report, ROWCAST_ERROR_MEMORY);
    rc_buffer path = {.heap = into->heap};
    write_path(&self, &path);
    rc_report_error(report, ROWCAST_CODE_VALUE, place, "%s%scannot write %s", rc_buffer_text(&path),
                    path.size ? ": " : "", self.fault);
    rc_buffer_free(&path);
    return false;
}

static void write_file(const rc_buffer *text, const rc_place *place, rowcast_report *report)
{
    rc_os_output output;
    rc_os_output_open(&output, place->file);
    rc_os_output_write(&output, text->data, text->size);
    if (!rc_os_output_commit(&output))
        rc_report_error(report, ROWCAST_CODE_SOURCE, place, "cannot write the file: %s",
                        rc_os_error_text(output.error).text);
}

rowcast_status rowcast_untyped_write(const cJSON *tree, const char *path, rowcast_report **report)
{
    rowcast_report faults = {0};
    rc_buffer text = {0};
    rc_place place = {.file = path};
    if (!tree || !path)
        rc_report_error(&faults, ROWCAST_CODE_CALL, NULL, "writing needs a tree and a path");
    else if (rc_untyped_print(&text, tree, &place, &faults))
        write_file(&text, &place, &faults);
    rc_buffer_free(&text);
    return rc_report_deliver(&faults, report);
}
