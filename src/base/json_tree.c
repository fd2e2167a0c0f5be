/* Builds cJSON trees from our tokenizer. */
#include "base/json_tree.h"

#include "base/number.h"

/* Nodes are filled in here because cJSON's own constructors take only text that ends with a NUL. */
static cJSON *new_node(int type)
{
    cJSON *node = cJSON_malloc(sizeof *node);
    if (node)
        *node = (cJSON){.type = type, .valueint = type == cJSON_True}; /* As cJSON_Parse has it. */
    return node;
}

static char *copy_of(rc_text text)
{
    char *copy = cJSON_malloc(text.length + 1);
    if (copy) {
        memcpy(copy, text.data, text.length);
        copy[text.length] = '\0';
    }
    return copy;
}

static cJSON *new_text(int type, rc_text text)
{
    cJSON *node = new_node(type);
    if (!node)
        return NULL;
    node->valuestring = copy_of(text);
    if (node->valuestring)
        return node;
    cJSON_free(node);
    return NULL;
}

cJSON *rc_json_tree_string(rc_text text)
{
    return new_text(cJSON_String, text);
}

/** False if a double cannot stand for this number. */
static bool read_double(rc_text number, double *value)
{
    rc_number_style style = {.decimal = '.'};
    const char *end = number.data + number.length;
    bool is_plain = rc_scan_real(number.data, end, false, value) == end;
    if (!is_plain && rc_read_real(number, style, false, value) != RC_NUMBER_OK)
        return false;
    if (*value > (double)-RC_LARGEST_EXACT && *value < (double)RC_LARGEST_EXACT)
        return true;
    rc_text_skip(&number, "-");
    rc_text digits = rc_text_take_digits(&number);
    return number.length || rc_text_is(digits, "9007199254740992");
}

cJSON *rc_json_tree_number(rc_text number)
{
    double value;
    return read_double(number, &value) ? cJSON_CreateNumber(value) : new_text(cJSON_Raw, number);
}

bool rc_json_tree_add(cJSON *parent, rc_text name, cJSON *child)
{
    if (!child)
        return false;
    cJSON_AddItemToArray(parent, child);
    child->string = name.data ? copy_of(name) : NULL;
    return child->string || !name.data;
}

static cJSON *node_of(rc_json_token token)
{
    switch (token.kind) {
    case RC_JSON_NULL: return new_node(cJSON_NULL);
    case RC_JSON_FALSE: return new_node(cJSON_False);
    case RC_JSON_TRUE: return new_node(cJSON_True);
    case RC_JSON_NUMBER: return rc_json_tree_number(token.text);
    case RC_JSON_STRING: return new_text(cJSON_String, token.text);
    case RC_JSON_ARRAY: return new_node(cJSON_Array);
    case RC_JSON_OBJECT: return new_node(cJSON_Object);
    case RC_JSON_FAULT: break;
    }
    return NULL;
}

static bool has_children(const cJSON *node)
{
    return node->type & (cJSON_Array | cJSON_Object);
}

/** Reads the rest of an array or object. The tokenizer limits the depth. */
static bool read_children(rc_json *json, cJSON *parent)
{
    bool is_object = parent->type == cJSON_Object;
    rc_json_token name = {0};
    while (is_object ? rc_json_member(json, &name) : rc_json_element(json)) {
        cJSON *child = node_of(rc_json_value(json));
        if (!rc_json_tree_add(parent, name.text, child))
            return false;
        rc_json_release(json);
        if (has_children(child) && !read_children(json, child))
            return false;
    }
    return !json->fault;
}

cJSON *rc_json_tree_next(rc_json *json)
{
    cJSON *root = node_of(rc_json_value(json));
    if (!root || !has_children(root) || read_children(json, root))
        return root;
    cJSON_Delete(root);
    return NULL;
}

cJSON *rc_json_tree(rc_json *json, const rc_place *place, rowcast_report *report)
{
    cJSON *root = rc_json_tree_next(json);
    if (root && rc_json_finish(json))
        return root;
    cJSON_Delete(root);
    if (rc_json_report(json, report, place))
        rc_report_fail(report, ROWCAST_ERROR_MEMORY);
    return NULL;
}
