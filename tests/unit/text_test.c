/* Loose names, near misses, quoting, globs and paths. */
#include <fnmatch.h>

#include "base/glob.h"
#include "base/loose.h"
#include "base/path.h"
#include "base/text.h"
#include "support/support.h"

static const char *string_of(rc_text text)
{
    return test_format("%.*s", RC_TEXT_ARGS(text));
}

START_TEST(loose_names_ignore_case_and_separators)
{
    static const char *const cases[][2] = {{"Display_Name", "displayname"},
                                           {"max-HP\u00A0\n2", "maxhp2"},
                                           {"ÉPÉE×Ÿ", "épée×ÿ"},
                                           {"ŁÓDŹ İ", "łódźi"},
                                           {"ЁЖ Ґ", "ёжґ"},
                                           {"ΌΡΟΣ ς", "όροσσ"},
                                           {"名 称", "名称"},
                                           {"A\xFF\xC3", "a\xFF\xC3"}};
    for (size_t i = 0; i < RC_COUNT(cases); i++) {
        char folded[32];
        rc_text name = rc_text_of(cases[i][0]);
        ck_assert_str_eq(string_of((rc_text){folded, rc_name_fold(name, folded)}), cases[i][1]);
        ck_assert(rc_names_match(name, rc_text_of(cases[i][1])));
    }
    ck_assert(!rc_names_match(rc_text_of("hp"), rc_text_of("hp2")));
    ck_assert(!rc_names_match(rc_text_of("pos.x"), rc_text_of("pos")));
    ck_assert(rc_text_is_caseless(rc_text_of("TRUE"), "true"));
    ck_assert(!rc_text_is_caseless(rc_text_of("tru"), "true"));
    ck_assert(!rc_text_is_caseless((rc_text){"t\0", 2}, "t"));
}
END_TEST

START_TEST(distance_counts_edits_of_characters)
{
    ck_assert_uint_eq(rc_name_distance(rc_text_of("kitten"), rc_text_of("SITTING"), 5), 3);
    ck_assert_uint_eq(rc_name_distance(rc_text_of("kitten"), rc_text_of("sitting"), 1), 2);
    ck_assert_uint_eq(rc_name_distance(rc_text_of("naem"), rc_text_of("name"), 5), 1);
    ck_assert_uint_eq(rc_name_distance(rc_text_of("名称"), rc_text_of("名前"), 5), 1);
    ck_assert_uint_eq(rc_name_distance(rc_text_of(""), rc_text_of("ab"), 5), 2);
    rc_text long_name = rc_text_of(test_format("%0500d", 1));
    ck_assert_uint_eq(rc_name_distance(long_name, long_name, 2), 0);
    ck_assert_uint_eq(rc_name_distance(long_name, rc_text_of("a"), 2), 3);
}
END_TEST

static const char *suggest(const char *wrong)
{
    static const char *const names[] = {"x", "id", "prices", "price", "name"};
    rc_suggestion suggestion = {.wrong = rc_text_of(wrong)};
    for (size_t i = 0; i < RC_COUNT(names); i++)
        rc_suggestion_offer(&suggestion, names[i]);
    return test_format("%s", rc_suggestion_phrase(&suggestion).text);
}

START_TEST(only_the_nearest_name_is_suggested_and_only_if_near)
{
    ck_assert_str_eq(suggest("pirce"), "; did you mean \"price\"?");
    ck_assert_str_eq(suggest("Nmae"), "; did you mean \"name\"?");
    ck_assert_str_eq(suggest("colour"), "");
    ck_assert_str_eq(suggest("q"), "");
}
END_TEST

START_TEST(a_quote_is_short_and_harmless)
{
    rc_phrase quote = rc_quote(rc_text_of("a\tb\n\x1B[2J\xFFé"));
    ck_assert_str_eq(quote.text, "\"a\\tb\\n\\x1B[2J\\xFFé\"");
    quote = rc_quote(rc_text_of(test_format("%099d剑剑", 0)));
    ck_assert_str_eq(quote.text, test_format("\"%099d剑...\"", 0));
}
END_TEST

START_TEST(globs_match_as_fnmatch_does)
{
    static const char *const pieces[] = {"a", "b", "*", "?", "[a-b]", "[!a]", "[]c]", "[c-]"};
    test_random random = {1};
    for (int i = 0; i < 50000; i++) {
        char pattern[40] = "";
        char name[8] = "";
        for (size_t n = test_random_below(&random, 6), at = 0; n > 0; n--)
            at += (size_t)snprintf(pattern + at, 6, "%s", pieces[test_random_below(&random, 8)]);
        for (size_t n = test_random_below(&random, 6); n > 0; n--)
            name[n - 1] = "aabbc-]"[test_random_below(&random, 7)];
        if (rc_glob_match(rc_text_of(pattern), rc_text_of(name)) != !fnmatch(pattern, name, 0))
            ck_abort_msg("%s against %s", pattern, name);
    }
    ck_assert(rc_glob_match(rc_text_of("?[а-я]["), rc_text_of("剑ж[")));
    ck_assert(!rc_glob_match(rc_text_of("*0*0*0*0*0*0*0*0*0*0*x"),
                             rc_text_of(test_format("%05000d", 0))));
}
END_TEST

START_TEST(paths_split_and_join)
{
    static const char *const cases[][5] = {{"a/b/c.tar.gz", "a/b", "c.tar.gz", "c.tar", "gz"},
                                           {"a.d/c", "a.d", "c", "c", ""},
                                           {"/.hidden", "/", ".hidden", ".hidden", ""},
                                           {"c.tsv", "", "c.tsv", "c", "tsv"}};
    for (size_t i = 0; i < RC_COUNT(cases); i++) {
        rc_text path = rc_text_of(cases[i][0]);
        ck_assert_str_eq(string_of(rc_path_folder(path)), cases[i][1]);
        ck_assert_str_eq(string_of(rc_path_name(path)), cases[i][2]);
        ck_assert_str_eq(string_of(rc_path_stem(path)), cases[i][3]);
        ck_assert_str_eq(string_of(rc_path_extension(path)), cases[i][4]);
        rc_arena arena = {0};
        ck_assert_str_eq(rc_path_join(&arena, cases[i][1], rc_text_of(cases[i][2])), cases[i][0]);
        ck_assert_str_eq(rc_path_join(&arena, ".", path), cases[i][0]);
        ck_assert_str_eq(rc_path_join(&arena, cases[i][1], rc_text_of("/x")), "/x");
        rc_arena_free(&arena);
    }
}
END_TEST

Suite *test_suite(void)
{
    return TEST_SUITE(
        "text", loose_names_ignore_case_and_separators, distance_counts_edits_of_characters,
        only_the_nearest_name_is_suggested_and_only_if_near, a_quote_is_short_and_harmless,
        globs_match_as_fnmatch_does, paths_split_and_join);
}
