/* <rowcast/reflect.h>, on a generated schema and on the same one loaded at run time. */
#include <rowcast/reflect.h>
#include <string.h>

#include "support/support.h"
#include "zoo.rowcast.h"

static const char items[] = "id\tname\tserial\n-1\tFang\t18446744073709551615\n2\tPelt\n";
static const char beasts[] =
    "[{\"kind\": \"wolf\", \"size\": \"big\", \"traits\": [\"loud\"], \"tint\": [1, 2],"
    "  \"drops\": [{\"item\": -1, \"chance\": 0.5}, {\"item\": 2}], \"odds\": {\"large\": 0.25},"
    "  \"stats\": {\"hp\": 30, \"a.b]\": 4}, \"bite\": {\"type\": \"hurt\", \"damage\": 2.5}}]";

static rowcast_db *open_zoo(const rowcast_schema *schema)
{
    const rowcast_buffer files[] = {test_buffer("item.tsv", items),
                                    test_buffer("beast.json", beasts),
                                    test_buffer("rules.json", "{\"lives\": 3}")};
    rowcast_db *db;
    ck_assert_int_eq(rowcast_open_memory(schema, files, 3, NULL, &db, NULL), ROWCAST_OK);
    return db;
}

static const char *compiled_zoo(void)
{
    const char *text = "";
    for (const char *const *piece = zoo_schema.compiled; *piece; piece++)
        text = test_format("%s%s", text, *piece);
    return text;
}

/** The JSON at a path of the wolf: "null" if it is absent, and "" if there is no such path. */
static const char *at(const rowcast_db *db, const char *path)
{
    char text[512];
    rowcast_value_json(rowcast_value_at(rowcast_db_record(db, "Beast", 0), path), text,
                       sizeof text);
    return test_format("%s", text);
}

START_TEST(the_parts_of_a_schema_are_found_by_name)
{
    const rowcast_type *item = rowcast_schema_table(&zoo_schema, "Item")->type;
    ck_assert_ptr_eq(rowcast_schema_type(&zoo_schema, "Item"), item);
    ck_assert_str_eq(item->doc, "Anything that fits in a bag.");
    ck_assert_str_eq(rowcast_type_field(item, "name")->doc, "As players see it.");
    const rowcast_type *drop = rowcast_schema_type(&zoo_schema, "Drop");
    ck_assert_str_eq(rowcast_type_field(drop, "chance")->range[1], "1");
    ck_assert_int_eq(rowcast_type_member(rowcast_schema_type(&zoo_schema, "Size"), "large")->value,
                     9);
    ck_assert_ptr_null(rowcast_schema_table(&zoo_schema, "Drop"));
    ck_assert_ptr_null(rowcast_type_field(item, "Name"));
    ck_assert_ptr_null(rowcast_type_field(rowcast_schema_type(NULL, "Item"), NULL));
}
END_TEST

START_TEST(a_path_leads_through_lists_maps_refs_and_unions)
{
    rowcast_db *db = open_zoo(&zoo_schema);
    ck_assert_str_eq(at(db, "drops[0].item.name"), "\"Fang\"");
    ck_assert_str_eq(at(db, "drops.1"), "{\"item\":2,\"chance\":1}");
    ck_assert_str_eq(at(db, "stats.hp"), "30");
    ck_assert_str_eq(at(db, "stats[hp]"), "30");
    ck_assert_str_eq(at(db, "stats[\"a.b]\"]"), "4");
    ck_assert_str_eq(at(db, "odds.big"), "0.25");
    ck_assert_str_eq(at(db, "tint[1]"), "2");
    ck_assert_str_eq(at(db, "bite.type"), "\"hurt\"");
    ck_assert_str_eq(at(db, "bite.damage"), "2.5");
    rowcast_close(db);
}
END_TEST

START_TEST(an_absent_value_differs_from_a_wrong_path)
{
    rowcast_db *db = open_zoo(&zoo_schema);
    const char *absent[] = {"age", "prize.item.name", "drops[2].chance", "stats.mp", "bite.amount"};
    for (size_t i = 0; i < sizeof absent / sizeof *absent; i++)
        ck_assert_str_eq(at(db, absent[i]), "null");
    const char *wrong[] = {"agee",   "prize.nope", "tint[2]",   "drops[-1]",    "drops[0",
                           "kind.0", ".kind",      "odds.huge", "drops[0]item", "stats.",
                           "bite.x", "drops[]",    NULL};
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++)
        ck_assert_str_eq(at(db, wrong[i]), "");
    ck_assert_str_eq(at(db, test_format("stats.%0300d", 7)), "null");
    ck_assert_str_eq(at(NULL, "kind"), "");
    rowcast_close(db);
}
END_TEST

START_TEST(scalars_are_read_only_where_they_fit)
{
    rowcast_db *db = open_zoo(&zoo_schema);
    rowcast_value wolf = rowcast_db_record(db, "Beast", 0);
    rowcast_value fang = rowcast_value_at(wolf, "drops[0].item");
    int64_t integer = 0;
    uint64_t natural = 0;
    double real = 0;
    ck_assert(rowcast_value_int(fang, &integer) && integer == -1);
    ck_assert(!rowcast_value_uint(fang, &natural));
    ck_assert(!rowcast_value_int(rowcast_value_at(fang, "serial"), &integer));
    ck_assert(rowcast_value_uint(rowcast_value_at(fang, "serial"), &natural) &&
              natural == UINT64_MAX);
    ck_assert(rowcast_value_int(rowcast_value_at(wolf, "traits"), &integer) && integer == 2);
    ck_assert(!rowcast_value_int(rowcast_value_at(wolf, "age"), &integer));
    ck_assert(!rowcast_value_int(rowcast_value_at(wolf, "bite.damage"), &integer));
    ck_assert(rowcast_value_real(rowcast_value_at(wolf, "bite.damage"), &real) && real == 2.5);
    ck_assert(rowcast_value_real(rowcast_value_at(wolf, "stats.hp"), &real) && real == 30);
    ck_assert(rowcast_value_real(rowcast_value_at(fang, "serial"), &real) && real == 0x1p64);
    ck_assert_str_eq(rowcast_value_text(rowcast_value_at(wolf, "size")), "large");
    ck_assert_str_eq(rowcast_value_text(rowcast_value_at(wolf, "bite")), "hurt");
    ck_assert_ptr_null(rowcast_value_text(fang));
    ck_assert_ptr_eq(rowcast_value_target(fang).data, zoo_item_get(db, -1));
    rowcast_close(db);
}
END_TEST

START_TEST(records_and_their_parts_can_be_listed)
{
    rowcast_db *db = open_zoo(&zoo_schema);
    ck_assert_ptr_eq(rowcast_db_schema(db), &zoo_schema);
    ck_assert_uint_eq(rowcast_db_table(db, "Item")->count, 2);
    ck_assert_ptr_null(rowcast_db_table(db, "Nope"));
    ck_assert_ptr_null(rowcast_db_record(db, "Item", 2).data);
    rowcast_value wolf = rowcast_db_find(db, "Beast", (const char *[]){"wolf", "big"}, 2);
    ck_assert_uint_eq(rowcast_value_count(wolf), 10);
    ck_assert_str_eq(rowcast_value_text(rowcast_value_part(wolf, 0)), "wolf");
    rowcast_value stats = rowcast_value_at(wolf, "stats");
    ck_assert_uint_eq(rowcast_value_count(stats), 2);
    ck_assert_str_eq(rowcast_value_text(rowcast_value_at(rowcast_value_part(stats, 1), "key")),
                     "hp");
    ck_assert_ptr_null(rowcast_db_find(db, "Beast", (const char *[]){"wolf", "small"}, 2).data);
    ck_assert_ptr_null(rowcast_db_find(db, "Beast", (const char *[]){"wolf"}, 1).type);
    rowcast_close(db);
}
END_TEST

START_TEST(json_is_written_whole_or_not_at_all)
{
    rowcast_db *db = open_zoo(&zoo_schema);
    rowcast_value rules = rowcast_db_record(db, "Rules", 0);
    char text[12];
    ck_assert_uint_eq(rowcast_value_json(rules, NULL, 0), 11);
    ck_assert_uint_eq(rowcast_value_json(rules, text, 11), 11);
    ck_assert_str_eq(text, "");
    ck_assert_uint_eq(rowcast_value_json(rules, text, 12), 11);
    ck_assert_str_eq(text, "{\"lives\":3}");
    rowcast_close(db);
}
END_TEST

START_TEST(a_schema_loaded_at_run_time_gives_the_same_records)
{
    const char *json = compiled_zoo();
    rowcast_schema *schema;
    ck_assert_int_eq(rowcast_schema_load(json, strlen(json), NULL, &schema, NULL), ROWCAST_OK);
    rowcast_db *loaded = open_zoo(schema);
    rowcast_db *generated = open_zoo(&zoo_schema);
    ASSERT_CONTAINS(at(loaded, ""), "\"wolf\"");
    ck_assert_str_eq(at(loaded, ""), at(generated, ""));
    rowcast_close(generated);
    rowcast_close(loaded);
    rowcast_schema_free(schema);
}
END_TEST

START_TEST(a_failed_schema_load_reports_and_leaks_nothing)
{
    const char *json = compiled_zoo();
    test_allocator allocator = {.failed = true};
    for (size_t fail_at = 1; allocator.failed; fail_at++) {
        for (size_t whole = 0; whole < 2; whole++) {
            test_allocator_init(&allocator, fail_at);
            rowcast_schema *schema;
            rowcast_report *report;
            rowcast_status status = rowcast_schema_load(json, strlen(json) - (whole ? 0 : 9),
                                                        &allocator.hooks, &schema, &report);
            if (!allocator.failed)
                ck_assert_int_eq(status, whole ? ROWCAST_OK : ROWCAST_ERROR_SCHEMA);
            ck_assert((status == ROWCAST_OK) == (schema != NULL));
            rowcast_report_free(report);
            rowcast_schema_free(schema);
            ck_assert_uint_eq(allocator.blocks, 0);
        }
    }
}
END_TEST

Suite *test_suite(void)
{
    return TEST_SUITE(
        "reflect", the_parts_of_a_schema_are_found_by_name,
        a_path_leads_through_lists_maps_refs_and_unions, an_absent_value_differs_from_a_wrong_path,
        scalars_are_read_only_where_they_fit, records_and_their_parts_can_be_listed,
        json_is_written_whole_or_not_at_all, a_schema_loaded_at_run_time_gives_the_same_records,
        a_failed_schema_load_reports_and_leaks_nothing);
}
