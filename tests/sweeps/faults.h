/* What the sweep and the calls that it can fail know of each other. */
#ifndef TESTS_FAULTS_H
#define TESTS_FAULTS_H

#include <stdbool.h>
#include <stddef.h>

typedef enum fault_kind {
    FAULT_MEMORY,
    FAULT_XML_MEMORY,    /**< Inside libxml2. */
    FAULT_SQLITE_MEMORY, /**< Inside SQLite, which has too many calls to fail them all. */
    FAULT_SYSTEM,
    FAULT_TRANSFER, /**< A system call that a signal can interrupt. */
    FAULT_THREAD
} fault_kind;

/** Whether this call is to fail. If so, errno is set. */
bool fault_strikes(fault_kind kind);

/** Hooks the allocators of cJSON, libxml2 and SQLite. */
void faults_install(void);

typedef struct holdings {
    size_t blocks;
    size_t xml_blocks;
    size_t mapped_bytes;
    size_t descriptors;
} holdings;

holdings faults_holdings(void);

void *sweep_reallocate(void *block, size_t size);
void sweep_release(void *block);

#endif
