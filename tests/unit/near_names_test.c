/* The search for a name that is one edit away, against a comparison with every name. */
#include "base/loose.h"
#include "db/near_names.h"
#include "support/support.h"

static rc_text random_name(test_random *random)
{
    static const char *const letters[] = {"a", "B", "b", "c", "_", "é", "名", "d"};
    const char *name = "x";
    for (uint64_t left = test_random_below(random, 6); left; left--)
        name = test_format("%s%s", letters[test_random_below(random, RC_COUNT(letters))], name);
    return rc_text_of(name);
}

/** The first name with the fewest edits, if those are one at most; or `count`. */
static size_t nearest(const rc_text *names, size_t count, rc_text text)
{
    for (size_t edits = 0; edits <= 1; edits++)
        for (size_t i = 0; i < count; i++)
            if (rc_name_distance(text, names[i], 1) == edits)
                return i;
    return count;
}

START_TEST(the_nearest_name_is_found)
{
    test_random random = {1};
    rc_arena arena = {0};
    rc_dict near = {0};
    rc_text names[60];
    for (size_t i = 0; i < RC_COUNT(names); i++) {
        names[i] = random_name(&random);
        ck_assert(rc_near_names_add(&near, &arena, names[i], i));
    }
    for (int round = 0; round < 2000; round++) {
        rc_text text = random_name(&random);
        const rc_near_name *found = rc_near_names_find(&near, text);
        ck_assert_uint_eq(found ? found->number : RC_COUNT(names),
                          nearest(names, RC_COUNT(names), text));
    }
    ck_assert_ptr_null(rc_near_names_find(&near, rc_text_of(test_format("%300s", "x"))));
    rc_arena_free(&arena);
}
END_TEST

Suite *test_suite(void)
{
    return TEST_SUITE("near_names", the_nearest_name_is_found);
}
