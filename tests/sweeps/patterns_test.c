/* Every allocation of PCRE2's, as `@pattern` checks records and a save. */
#include <string.h>

#include "patterns.rowcast.h"
#include "sweep.h"

static const rowcast_options options = {.threads = 1, .allocator = &sweep_allocator};

/** Too long for the JIT's stack, so that the interpreter runs, and grows its own. */
static const char *long_match(void)
{
    static char text[8000];
    memset(text, 'a', sizeof text - 2);
    text[sizeof text - 2] = 'c';
    return text;
}

/** The table is lenient, so a match that was taken to have failed would only lose a record. */
START_TEST(a_load_judges_each_value_the_same_or_fails)
{
    rowcast_buffer file =
        test_buffer("words.tsv", test_format("id\ttext\n1\tabc\n2\tabd\n3\t%s\n", long_match()));
    sweep_inside(FAULT_PCRE2_MEMORY);
    SWEEP("load", SWEEP_NEW_SITES)
    {
        rowcast_db *db;
        SWEEP_STEP(rowcast_open_memory(&patterns_schema, &file, 1, &options, &db, NULL), !db);
        for (int id = 1; id <= 3; id++) {
            const patterns_word *word = patterns_word_get(db, id);
            fprintf(sweep_notes(), "%s\n", word ? word->text : "none");
        }
        rowcast_close(db);
    }
    ASSERT_CONTAINS(sweep_clean_notes(), "abc\nnone\naaa");
    sweep_finish();
}
END_TEST

#if ROWCAST_WITH_SQLITE

static bool has_motto(const rowcast_save *save, const char *motto)
{
    return strcmp(patterns_speaker_view(save)->motto, motto) == 0;
}

/** An open that took the stored value for a misfit would go back to the default. */
START_TEST(a_save_judges_each_value_the_same_or_fails)
{
    const char *path = test_format("%s/speaker.db", test_folder());
    rowcast_save *save;
    ck_assert_int_eq(patterns_speaker_open(path, NULL, NULL, &save, NULL), ROWCAST_OK);
    ck_assert_int_eq(patterns_speaker_set_motto(save, long_match()), ROWCAST_OK);
    ck_assert_int_eq(rowcast_save_close(save, NULL), ROWCAST_OK);

    rowcast_save_options no_timer = {.delay_ms = 3600000, .allocator = &sweep_allocator};
    sweep_inside(FAULT_PCRE2_MEMORY);
    SWEEP("save", SWEEP_NEW_SITES)
    {
        SWEEP_STEP(patterns_speaker_open(path, NULL, &no_timer, &save, NULL), !save);
        SWEEP_EXPECT(has_motto(save, long_match()));
        SWEEP_STEP(patterns_speaker_set_motto(save, "abd"), true);
        SWEEP_STEP(patterns_speaker_set_motto(save, "abc"), has_motto(save, long_match()));
        SWEEP_STEP(patterns_speaker_set_motto(save, long_match()), has_motto(save, "abc"));
        rowcast_save_close(save, NULL);
    }
    ASSERT_CONTAINS(sweep_clean_notes(), rowcast_status_text(ROWCAST_ERROR_DATA));
    sweep_finish();
}
END_TEST

#endif

Suite *test_suite(void)
{
#if ROWCAST_WITH_SQLITE
    return TEST_SUITE("patterns", a_load_judges_each_value_the_same_or_fails,
                      a_save_judges_each_value_the_same_or_fails);
#else
    return TEST_SUITE("patterns", a_load_judges_each_value_the_same_or_fails);
#endif
}
