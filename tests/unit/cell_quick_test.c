/* The short ways through cells and JSON give just what the full rules give, faults included. */
#include "cell_quick.rowcast.h"
#include "read/read.h"
#include "record/segment.h"
#include "support/support.h"

#include <rowcast/reflect.h>

#define PICK(random, choices) ((choices)[test_random_below(random, RC_COUNT(choices))])

static void ignore_value(void *user, const rc_place *record, const char *field,
                         const rc_place *value)
{
    (void)user, (void)record, (void)field, (void)value;
}

/** The diagnostics, and each record's given bits and values. A trace turns the short ways off. */
static const char *read_table(const rc_plan *plan, const char *text, size_t source, bool traces)
{
    rowcast_buffer buffer = test_buffer("row.txt", text);
    rc_reading reading = {.files = rc_files_of_buffers(NULL, &buffer, 1),
                          .trace = traces ? ignore_value : NULL};
    const rowcast_table_info *table = plan->tables->info;
    rc_job job = {.reading = &reading,
                  .plan = plan->tables,
                  .table = table,
                  .source = &table->sources[source],
                  .place.file = "row.txt"};
    rc_read(&job);
    const rc_segment *segment = job.segments;
    const char *result = test_report_text(&segment->report);
    for (size_t i = 0; i < segment->count; i++) {
        rc_frame record = rc_record_frame(job.plan, &segment->rows, &segment->notes, i);
        char json[8192];
        rowcast_value_json((rowcast_value){table->type, record.data}, json, sizeof json);
        result = test_format("%s%x %s\n", result, (unsigned)record.given[0], json);
    }
    rc_job_clear(&job);
    rc_files_free(reading.files);
    return result;
}

static void add_part(test_random *random, rc_buffer *into)
{
    static const char *const odd[] = {
        "",        "-",    "-0",   "0",     "000",   "1.",  ".5",         "1e3",     "true",
        "false",   "alse", "wary", "a b",   "1.2.3", " 7",  "7 ",         "[1]",     "é",
        "25%",     "1/2",  "0,75", "1,250", "1.250", "007", "-00",        "050",     "00.5",
        "015.000", ",5",   "-,5",  "-.5",   ".",     "-.",  "2024-01-31", "\xC2\xA0"};
    if (!test_random_below(random, 5)) {
        rc_buffer_puts(into, PICK(random, odd));
        return;
    }
    rc_buffer_puts(into, test_random_below(random, 6) ? "" : "-");
    uint64_t limit = rc_tens[1 + test_random_below(random, 1 + test_random_below(random, 11))];
    rc_buffer_printf(into, "%llu", (unsigned long long)test_random_below(random, limit));
    if (!test_random_below(random, 4)) {
        int places = 1 + (int)test_random_below(random, 7);
        rc_buffer_printf(into, "%c%0*d", test_random_below(random, 5) ? '.' : ',', places,
                         (int)test_random_below(random, rc_tens[places]));
    }
}

/** One column is filled, mostly with what its field can take. */
static const char *random_table(test_random *random, const char *field, char separator)
{
    static const char *const patterns[] = {",", ":,", "::,", "|", "//;", "/;", ", ", " ", "- "};
    rc_buffer text = {0};
    rc_buffer_printf(&text, "id%c%s\n", separator, field);
    for (int id = 1; id <= 40; id++) {
        const char *marks = PICK(random, patterns);
        size_t parts = 1 + test_random_below(random, id % 10 ? 1 + (uint64_t)id % 5 : 30);
        rc_buffer_printf(&text, "%d%c\"", id, separator);
        for (size_t i = 0; i < parts; i++) {
            if (i)
                rc_buffer_append(&text, &marks[(i - 1) % strlen(marks)], 1);
            add_part(random, &text);
        }
        rc_buffer_puts(&text, "\"\n");
    }
    const char *result = test_format("%s", rc_buffer_text(&text));
    rc_buffer_free(&text);
    return result;
}

static void compare(const rc_plan *plan, const char *text, size_t source)
{
    const char *quick = read_table(plan, text, source, false);
    const char *full = read_table(plan, text, source, true);
    size_t same = 0;
    while (quick[same] && quick[same] == full[same])
        same++;
    size_t from = same - RC_MIN(same, 200);
    ck_assert_msg(quick[same] == full[same], "%.80s\n%.400s\n%.400s", text, quick + from,
                  full + from);
}

START_TEST(single_cells_agree_with_the_rules)
{
    rowcast_report report = {0};
    rc_plan *plan = rc_plan_new(&cell_quick_schema, &report);
    const rowcast_type *type = plan->tables->info->type;
    test_random random = {1};
    for (size_t round = 0; round < 660; round++) {
        const char *field = type->fields[1 + round % (type->field_count - 1)].name;
        const char *text = random_table(&random, field, test_random_below(&random, 3) ? '\t' : ';');
        compare(plan, text, !test_random_below(&random, 4));
    }
    rc_plan_free(plan);
}
END_TEST

START_TEST(spread_columns_agree_with_the_rules)
{
    static const char *const names[] = {
        "numbers",       "numbers",     "numbers2",    "numbers0",   "pair0",       "pair1",
        "drops[0].item", "drops0count", "drops1count", "drops1item", "drops.count", "drops.item",
        "point.x",       "point.y",     "place.count", "place",      "odds.1",      "odds01",
        "odds[0]",       "maybe1",      "points1",     "points0x"};
    static const char *const cells[] = {"", "", "", "1", "2", "3", "4", "5", "6", "1.5", "x"};
    rowcast_report report = {0};
    rc_plan *plan = rc_plan_new(&cell_quick_schema, &report);
    test_random random = {2};
    for (size_t round = 0; round < 360; round++) {
        rc_buffer text = {0};
        size_t first = test_random_below(&random, RC_COUNT(names));
        size_t width = 1 + round % 6;
        rc_buffer_puts(&text, "id");
        for (size_t i = 0; i < width; i++)
            rc_buffer_printf(&text, "\t%s",
                             names[(first + test_random_below(&random, 6)) % RC_COUNT(names)]);
        for (int id = 1; id <= 20; id++) {
            rc_buffer_printf(&text, "\n%d", id);
            for (size_t i = 0; i < width; i++)
                rc_buffer_printf(&text, "\t%s", PICK(&random, cells));
        }
        compare(plan, rc_buffer_text(&text), 0);
        rc_buffer_free(&text);
    }
    rc_plan_free(plan);
}
END_TEST

static void add_json(test_random *random, rc_buffer *into, const rowcast_type *type);

static void add_json_member(test_random *random, rc_buffer *into, const char *name,
                            const rowcast_type *type)
{
    static const char *const spaces[] = {"", "", "", "", " ", "\r\n                    ", "/**/"};
    const char *comma = strchr("{[", into->data[into->size - 1]) ? "" : ",";
    rc_buffer_printf(into, "%s%s", comma, PICK(random, spaces));
    if (name)
        rc_buffer_printf(into, "\"%s\":%s", name, PICK(random, spaces));
    add_json(random, into, type);
}

static void add_json_object(test_random *random, rc_buffer *into, const rowcast_type *type)
{
    static const char *const tags[] = {"type", "type", "type", "Type", "t\\u0079pe", "kind"};
    bool is_union = type->kind == ROWCAST_UNION;
    const rowcast_member *member = is_union ? &type->members[test_random_below(random, 2)] : NULL;
    type = member ? member->type : type;
    size_t tag_place = test_random_below(random, type->field_count);
    rc_buffer_puts(into, "{");
    for (size_t i = 0; i < type->field_count; i++) {
        if (i < 2 || !test_random_below(random, 3))
            add_json_member(random, into, type->fields[i].name, type->fields[i].type);
        if (member && i == tag_place)
            rc_buffer_printf(into, ",\"%s\":\"%s\"", PICK(random, tags), member->name);
    }
    rc_buffer_puts(into, "}");
}

/** Well-formed JSON, which mostly fits the type. */
static void add_json(test_random *random, rc_buffer *into, const rowcast_type *type)
{
    static const char *const odd[] = {"null", "\"\"", "-0", "1e2", "[]", "{}", "false", "\" 7\""};
    static const char *const keys[] = {"1", "01", "-2", "30", "400", "5000", " 6", "", "\\u0037"};
    static const char *const texts[] = {"wary", "type", "a\\\"b", "2024-01-31", " 2024-01-31 8:00"};
    type = type->kind == ROWCAST_OPTIONAL ? type->element : type;
    bool is_map = type->kind == ROWCAST_MAP;
    if (!test_random_below(random, 30)) {
        rc_buffer_puts(into, PICK(random, odd));
    } else if (type->kind >= ROWCAST_LIST) {
        rc_buffer_puts(into, is_map ? "{" : "[");
        for (size_t left = test_random_below(random, 4); left; left--)
            add_json_member(random, into, is_map ? PICK(random, keys) : NULL,
                            is_map ? type->element->fields[1].type : type->element);
        rc_buffer_puts(into, is_map ? "}" : "]");
    } else if (type->kind >= ROWCAST_STRUCT) {
        add_json_object(random, into, type);
    } else if (type->kind >= ROWCAST_STRING) {
        rc_buffer_printf(into, "\"%s\"", PICK(random, texts));
    } else {
        uint64_t limit = rc_tens[test_random_below(random, 1 + test_random_below(random, 10))];
        rc_buffer_printf(into, "%s%d", test_random_below(random, 8) ? "" : "-",
                         (int)test_random_below(random, limit));
        if (type->kind >= ROWCAST_F32 && test_random_below(random, 4))
            rc_buffer_printf(into, ".%02d", (int)test_random_below(random, limit));
    }
}

START_TEST(json_agrees_with_the_rules)
{
    rowcast_report report = {0};
    rc_plan *plan = rc_plan_new(&cell_quick_schema, &report);
    const rowcast_type *type = plan->tables->info->type;
    test_random random = {3};
    for (size_t round = 0; round < 400; round++) {
        const rowcast_field *field = &type->fields[1 + round % (type->field_count - 1)];
        rc_buffer text = {0};
        for (int id = 1; id <= 30; id++) {
            rc_buffer_printf(&text, "%c{\"id\":%d", id == 1 ? '[' : ',', id);
            add_json_member(&random, &text, field->name, field->type);
            rc_buffer_puts(&text, id == 30 ? "}]" : "}");
        }
        compare(plan, rc_buffer_text(&text), 0);
        rc_buffer_free(&text);
    }
    rc_plan_free(plan);
}
END_TEST

Suite *test_suite(void)
{
    return TEST_SUITE("cell_quick", single_cells_agree_with_the_rules,
                      spread_columns_agree_with_the_rules, json_agrees_with_the_rules);
}
