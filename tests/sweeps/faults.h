/* What the sweep and the calls that it can fail know of each other. */
#ifndef TESTS_FAULTS_H
#define TESTS_FAULTS_H

#include <stdbool.h>
#include <stddef.h>

typedef enum fault_kind {
    FAULT_MEMORY,
    FAULT_FOREIGN_MEMORY, /**< Inside SQLite. */
    FAULT_SYSTEM,
    FAULT_TRANSFER, /**< A system call that a signal can interrupt. */
    FAULT_THREAD
} fault_kind;

/** Whether this call is to fail. If so, errno is set. */
bool fault_strikes(fault_kind kind);

/** Hooks the allocators of cJSON and SQLite. libxml2 itself leaks when its own fails. */
void faults_install(void);

typedef struct holdings {
    size_t blocks;
    size_t mapped_bytes;
    size_t descriptors;
} holdings;

holdings faults_holdings(void);

void *sweep_reallocate(void *block, size_t size);
void sweep_release(void *block);

#endif
