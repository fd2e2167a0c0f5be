/* The processor's vectors and wide products, against their plain forms. */
#include "base/vector.h"
#include "support/support.h"

/** Every operation on two vectors, in whichever form the names stand for. */
#define APPLY_ALL(a, b, into)                                                                      \
    do {                                                                                           \
        rc_vector x = rc_vector_load(a);                                                           \
        rc_vector y = rc_vector_load(b);                                                           \
        rc_vector results[] = {rc_vector_equal(x, y), rc_vector_at_most(x, y), rc_vector_or(x, y), \
                               rc_vector_splat((b)[0]), rc_vector_is(x, (b)[1])};                  \
        for (size_t k = 0; k < RC_COUNT(results); k++) {                                           \
            rc_vector_store((into)->bytes[k], results[k]);                                         \
            (into)->masks[k] = rc_vector_mask(results[k]);                                         \
        }                                                                                          \
    } while (0)

typedef struct outcome {
    char bytes[5][RC_VECTOR_SIZE];
    uint32_t masks[5];
} outcome;

static void apply_native(const char *a, const char *b, outcome *into)
{
    APPLY_ALL(a, b, into);
}

/* The header once more, in its plain form and under other names. */
#undef RC_BASE_VECTOR_H
#undef RC_PLAIN_VECTORS
#define RC_PLAIN_VECTORS
#define rc_vector plain_vector
#define rc_vector_splat plain_splat
#define rc_vector_equal plain_equal
#define rc_vector_at_most plain_at_most
#define rc_vector_or plain_or
#define rc_vector_mask plain_mask
#define rc_vector_load plain_load
#define rc_vector_store plain_store
#define rc_vector_is plain_is
#include "base/number_powers.h"
#include "base/vector.h"

START_TEST(vectors_agree_with_their_plain_form)
{
    test_random random = {1};
    for (int i = 0; i < 20000; i++) {
        char a[RC_VECTOR_SIZE];
        char b[RC_VECTOR_SIZE];
        for (int j = 0; j < RC_VECTOR_SIZE; j++) {
            a[j] = (char)test_random_next(&random);
            b[j] = (char)(a[j] + test_random_below(&random, i % 2 ? 3 : 256) - 1);
        }
        outcome native;
        outcome plain;
        apply_native(a, b, &native);
        APPLY_ALL(a, b, &plain);
        if (memcmp(&native, &plain, sizeof plain) != 0)
            ck_abort_msg("the forms differ in round %d", i);
        for (int j = 0; j < RC_VECTOR_SIZE; j++) {
            const char bytes[] = {(char)-(a[j] == b[j]), (char)-((uint8_t)a[j] <= (uint8_t)b[j]),
                                  (char)(a[j] | b[j]), b[0], (char)-(a[j] == b[1])};
            for (size_t k = 0; k < sizeof bytes; k++)
                if (native.bytes[k][j] != bytes[k])
                    ck_abort_msg("operation %zu is wrong in round %d", k, i);
        }
    }
}
END_TEST

START_TEST(the_plain_wide_product_is_that_of_long_multiplication)
{
    test_random random = {2};
    for (int i = 0; i < 5000; i++) {
        uint64_t a = i ? test_random_next(&random) : UINT64_MAX;
        uint64_t b = i ? test_random_next(&random) : UINT64_MAX;
        rc_wide sum = {0};
        for (int bit = 63; bit >= 0; bit--) {
            uint64_t added = b >> bit & 1 ? a : 0;
            sum = (rc_wide){sum.high << 1 | sum.low >> 63, (sum.low << 1) + added};
            sum.high += sum.low < added;
        }
        rc_wide product = rc_multiply(a, b);
        if (product.high != sum.high || product.low != sum.low)
            ck_abort_msg("the products differ in round %d", i);
    }
}
END_TEST

Suite *test_suite(void)
{
    return TEST_SUITE("vector", vectors_agree_with_their_plain_form,
                      the_plain_wide_product_is_that_of_long_multiplication);
}
