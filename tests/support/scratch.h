/* The folder that holds all of one test program's scratch folders. */
#ifndef TESTS_SCRATCH_H
#define TESTS_SCRATCH_H

#include <stdbool.h>

bool test_scratch_create(void);
void test_scratch_remove(void);

#endif
