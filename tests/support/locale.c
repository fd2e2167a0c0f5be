/* A locale whose decimal mark is a comma. The build compiles it, so none need be installed. */
#include <locale.h>
#include <stdlib.h>

#include "support/support.h"

void test_use_german_locale(void)
{
#ifdef _WIN32
    ck_assert(setlocale(LC_ALL, "German"));
#else
    setenv("LOCPATH", TEST_BUILD_DIR "/tests/locales", 1);
    ck_assert_msg(setlocale(LC_ALL, "de_DE.UTF-8"), "the build made no German locale");
#endif
    ck_assert_str_eq(localeconv()->decimal_point, ",");
}
