/* Integers in a tree, and finding its records by a member. */
#include <rowcast/untyped.h>

#include "base/dict.h"
#include "base/json_tree.h"
#include "base/loose.h"
#include "base/number.h"

static bool read_integer(const cJSON *node, rc_integer *integer)
{
    if (cJSON_IsRaw(node) && node->valuestring)
        return rc_read_integer(rc_text_of(node->valuestring), (rc_number_style){.decimal = '.'},
                               integer) == RC_NUMBER_OK;
    if (!cJSON_IsNumber(node))
        return false;
    /* A larger double may have been rounded on its way here. NaN fails the test too. */
    double size = node->valuedouble < 0 ? -node->valuedouble : node->valuedouble;
    if (!(size <= (double)RC_LARGEST_EXACT))
        return false;
    *integer = (rc_integer){(uint64_t)size, node->valuedouble < 0};
    return (double)integer->magnitude == size;
}

bool rowcast_untyped_int(const cJSON *node, int64_t *value)
{
    rc_integer integer;
    if (!read_integer(node, &integer) || integer.magnitude > (uint64_t)INT64_MAX + integer.negative)
        return false;
    *value = (int64_t)(integer.negative ? 0 - integer.magnitude : integer.magnitude);
    return true;
}

bool rowcast_untyped_uint(const cJSON *node, uint64_t *value)
{
    rc_integer integer;
    if (!read_integer(node, &integer) || integer.negative)
        return false;
    *value = integer.magnitude;
    return true;
}

/** Integers are filed under their digits, since one `007` makes a whole column text. */
struct rowcast_untyped_index {
    rc_arena arena;
    rc_dict records;
};

/** The text that a value is filed under, which may lie in `digits`. NULL if it can be no key. */
static const char *key_of(const cJSON *value, char *digits)
{
    int64_t integer;
    uint64_t large;
    if (rowcast_untyped_int(value, &integer))
        rc_write_signed(integer, digits);
    else if (rowcast_untyped_uint(value, &large))
        rc_write_unsigned(large, digits);
    else
        return cJSON_GetStringValue(value);
    return digits;
}

static size_t position_of(const cJSON *records, const cJSON *record)
{
    size_t position = 0;
    for (const cJSON *other = records->child; other != record; other = other->next)
        position++;
    return position;
}

static void report_no_member(const cJSON *records, const char *member, rowcast_report *report)
{
    rc_suggestion suggestion = {.wrong = rc_text_of(member)};
    for (const cJSON *other = records->child->child; other; other = other->next)
        if (other->string)
            rc_suggestion_offer(&suggestion, other->string);
    rc_report_error(report, ROWCAST_CODE_NAME, NULL, "no record has a member %s%s",
                    rc_quote(suggestion.wrong).text, rc_suggestion_phrase(&suggestion).text);
}

static void add_records(rowcast_untyped_index *index, const cJSON *records, const char *member,
                        rowcast_report *report)
{
    bool is_known = !records->child;
    size_t position = 0;
    for (const cJSON *record = records->child; record; record = record->next, position++) {
        const cJSON *value = cJSON_GetObjectItemCaseSensitive(record, member);
        is_known |= value != NULL;
        if (!value || cJSON_IsNull(value))
            continue;
        char digits[RC_NUMBER_SIZE];
        const char *key = key_of(value, digits);
        rc_dict_entry *entry =
            key ? rc_dict_put(&index->records, &index->arena, rc_text_of(key)) : NULL;
        if (!key)
            rc_report_error(report, ROWCAST_CODE_VALUE, NULL,
                            "[%zu]: %s is neither an integer nor a string", position,
                            rc_quote(rc_text_of(member)).text);
        else if (!entry)
            rc_report_fail(report, ROWCAST_ERROR_MEMORY);
        else if (entry->value)
            rc_report_error(
                report, ROWCAST_CODE_DUPLICATE, NULL, "[%zu]: %s is %s, as it is in [%zu]",
                position, rc_quote(rc_text_of(member)).text, rc_quote(entry->key).text,
                report->count < RC_REPORT_LIMIT ? position_of(records, entry->value) : 0);
        else
            entry->value = (void *)record;
    }
    if (!is_known)
        report_no_member(records, member, report);
}

rowcast_status rowcast_untyped_index_new(const cJSON *records, const char *member,
                                         rowcast_untyped_index **index, rowcast_report **report)
{
    rowcast_report faults = {0};
    rowcast_untyped_index *made = rc_allocate_zeroed(NULL, 1, sizeof *made);
    if (!index || !member || !(cJSON_IsArray(records) || cJSON_IsObject(records)))
        rc_report_error(&faults, ROWCAST_CODE_CALL, NULL,
                        "an index needs an array or object of records, and a member's name");
    else if (made)
        add_records(made, records, member, &faults);
    else
        rc_report_fail(&faults, ROWCAST_ERROR_MEMORY);
    rowcast_status status = rc_report_deliver(&faults, report);
    if (status != ROWCAST_OK)
        rowcast_untyped_index_free(made);
    if (index)
        *index = status == ROWCAST_OK ? made : NULL;
    return status;
}

void rowcast_untyped_index_free(rowcast_untyped_index *index)
{
    if (index)
        rc_arena_free(&index->arena);
    rc_release(NULL, index);
}

static const cJSON *find(const rowcast_untyped_index *index, rc_text key)
{
    return index ? rc_dict_get(&index->records, key) : NULL;
}

const cJSON *rowcast_untyped_find_int(const rowcast_untyped_index *index, int64_t value)
{
    char digits[RC_NUMBER_SIZE];
    return find(index, (rc_text){digits, rc_write_signed(value, digits)});
}

const cJSON *rowcast_untyped_find_uint(const rowcast_untyped_index *index, uint64_t value)
{
    char digits[RC_NUMBER_SIZE];
    return find(index, (rc_text){digits, rc_write_unsigned(value, digits)});
}

const cJSON *rowcast_untyped_find_string(const rowcast_untyped_index *index, const char *value)
{
    return value ? find(index, rc_text_of(value)) : NULL;
}
