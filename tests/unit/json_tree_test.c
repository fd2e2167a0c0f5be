/* cJSON trees from our tokenizer. */
#include "base/json_tree.h"

#include "support/support.h"

static cJSON *tree_of(const char *text, rowcast_report *report)
{
    rc_arena scratch = {0};
    rc_json json;
    rc_json_open_text(&json, rc_text_of(text), &scratch);
    cJSON *root = rc_json_tree(&json, &(rc_place){.file = "a.json"}, report);
    rc_arena_free(&scratch);
    return root;
}

START_TEST(the_tree_is_the_one_that_cjson_builds)
{
    const char *text = "{\"a\\n\": [1, -2.5e3, true, false, null, \"\\u00e9\\t\", [], {}],"
                       " \"\": {\"b\\\"\": \"c\\\\\", \"d\": 9007199254740992}}";
    rowcast_report report = {0};
    cJSON *ours = tree_of(text, &report);
    cJSON *theirs = cJSON_Parse(text);
    ck_assert(cJSON_Compare(ours, theirs, true));
    cJSON_Delete(ours);
    cJSON_Delete(theirs);
}
END_TEST

START_TEST(a_number_that_a_double_would_change_keeps_its_text)
{
    const char *const numbers[] = {"9007199254740993", "-9007199254740993", "1e999",
                                   "123456789012345678901234567890"};
    for (size_t i = 0; i < RC_COUNT(numbers); i++) {
        rowcast_report report = {0};
        cJSON *node = tree_of(numbers[i], &report);
        ck_assert(cJSON_IsRaw(node));
        ck_assert_str_eq(node->valuestring, numbers[i]);
        cJSON_Delete(node);
    }
}
END_TEST

START_TEST(bad_syntax_gives_its_place_and_no_tree)
{
    const char *const texts[] = {"{\"a\":\n[1, }", "[1]\n[2]", "[\n"};
    for (size_t i = 0; i < RC_COUNT(texts); i++) {
        rowcast_report report = {0};
        ck_assert_ptr_null(tree_of(texts[i], &report));
        ASSERT_CONTAINS(test_report_text(&report), "a.json:2:");
        rc_report_clear(&report);
    }
}
END_TEST

Suite *test_suite(void)
{
    return TEST_SUITE("json_tree", the_tree_is_the_one_that_cjson_builds,
                      a_number_that_a_double_would_change_keeps_its_text,
                      bad_syntax_gives_its_place_and_no_tree);
}
