/* Runs a unit test program's suite. */
#include <stdlib.h>

#include "support/scratch.h"
#include "support/support.h"

int main(void)
{
    /* Check's own limit of 4 seconds is too short under a sanitizer on a busy machine. */
    setenv("CK_DEFAULT_TIMEOUT", "120", 0);
    if (!test_scratch_create()) {
        perror("cannot make a scratch folder");
        return EXIT_FAILURE;
    }
    SRunner *runner = srunner_create(test_suite());
    srunner_run_all(runner, CK_ENV);
    int run = srunner_ntests_run(runner);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    test_scratch_remove();
    if (run == 0)
        fputs("no test ran\n", stderr);
    return run > 0 && failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
