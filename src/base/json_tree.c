/* Builds cJSON trees from our tokenizer. */
#include "base/json_tree.h"

#include "base/number.h"

#define LARGEST_EXACT ((uint64_t)1 << 53)

static bool is_spelled_as_integer(rc_text number)
{
    for (size_t i = 0; i < number.length; i++)
        if (!rc_is_digit(number.data[i]) && number.data[i] != '-')
            return false;
    return true;
}

/** False if a double cannot stand for this number. */
static bool read_double(rc_text number, double *value)
{
    rc_number_style style = {.decimal = '.'};
    rc_integer integer;
    if (is_spelled_as_integer(number) &&
        (rc_read_integer(number, style, &integer) != RC_NUMBER_OK ||
         integer.magnitude > LARGEST_EXACT))
        return false;
    return rc_read_real(number, style, false, value) == RC_NUMBER_OK;
}

/** cJSON takes only text that ends with a NUL. */
static cJSON *create_from(cJSON *(*create)(const char *), rc_text text, rc_buffer *scratch)
{
    scratch->size = 0;
    rc_buffer_append(scratch, text.data, text.length);
    const char *string = rc_buffer_text(scratch);
    return scratch->failed ? NULL : create(string);
}

static cJSON *create_number(rc_text number, rc_buffer *scratch)
{
    double value;
    return read_double(number, &value) ? cJSON_CreateNumber(value)
                                       : create_from(cJSON_CreateRaw, number, scratch);
}

cJSON *rc_json_tree_number(rc_text number, rc_heap *heap)
{
    rc_buffer scratch = {.heap = heap};
    cJSON *node = create_number(number, &scratch);
    rc_buffer_free(&scratch);
    return node;
}

static cJSON *create_node(rc_json_token token, rc_buffer *scratch)
{
    switch (token.kind) {
    case RC_JSON_NULL: return cJSON_CreateNull();
    case RC_JSON_FALSE: return cJSON_CreateFalse();
    case RC_JSON_TRUE: return cJSON_CreateTrue();
    case RC_JSON_NUMBER: return create_number(token.text, scratch);
    case RC_JSON_STRING: return create_from(cJSON_CreateString, token.text, scratch);
    case RC_JSON_ARRAY: return cJSON_CreateArray();
    case RC_JSON_OBJECT: return cJSON_CreateObject();
    case RC_JSON_FAULT: break;
    }
    return NULL;
}

/** Gives a node its member name, in memory that cJSON_Delete frees. */
static bool set_name(cJSON *node, rc_text name)
{
    node->string = cJSON_malloc(name.length + 1);
    if (!node->string)
        return false;
    memcpy(node->string, name.data, name.length);
    node->string[name.length] = '\0';
    return true;
}

/** Reads the rest of `parent`, if it is an array or object. The tokenizer limits the depth. */
static bool read_children(rc_json *json, cJSON *parent, rc_buffer *scratch)
{
    bool is_object = cJSON_IsObject(parent);
    if (!is_object && !cJSON_IsArray(parent))
        return true;
    rc_json_token name = {0};
    while (is_object ? rc_json_member(json, &name) : rc_json_element(json)) {
        cJSON *child = create_node(rc_json_value(json), scratch);
        if (!child)
            return false;
        cJSON_AddItemToArray(parent, child);
        if (is_object && !set_name(child, name.text))
            return false;
        rc_json_release(json);
        if (!read_children(json, child, scratch))
            return false;
    }
    return true;
}

cJSON *rc_json_tree(rc_json *json, const rc_place *place, rowcast_report *report)
{
    rc_buffer scratch = {.heap = report->heap};
    cJSON *root = create_node(rc_json_value(json), &scratch);
    bool complete = root && read_children(json, root, &scratch) && rc_json_finish(json);
    rc_buffer_free(&scratch);
    if (complete)
        return root;
    cJSON_Delete(root);
    if (rc_json_report(json, report, place))
        rc_report_fail(report, ROWCAST_ERROR_MEMORY);
    return NULL;
}
