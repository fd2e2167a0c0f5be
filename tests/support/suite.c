/* Short forms for Check's suites and assertions. */
#include <string.h>

#include "support/support.h"

Suite *test_suite_of(const char *name, const TTest *const *tests)
{
    Suite *suite = suite_create(name);
    for (; *tests; tests++) {
        /* A case for each test, so that CK_RUN_CASE and CK_EXCLUDE_TAGS can name it. */
        TCase *test_case = tcase_create((*tests)->name);
        tcase_set_tags(test_case, (*tests)->name);
        tcase_add_test(test_case, *tests);
        suite_add_tcase(suite, test_case);
    }
    return suite;
}

void test_assert_contains(const char *text, const char *part, const char *file, int line)
{
    ck_assert_msg(text && strstr(text, part), "%s:%d: \"%s\" is not in \"%.1500s\"", file, line,
                  part, text ? text : "(null)");
}
