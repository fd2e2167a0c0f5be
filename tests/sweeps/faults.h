/* What the sweep and the calls that it can fail know of each other. */
#ifndef TESTS_FAULTS_H
#define TESTS_FAULTS_H

#include <stdbool.h>
#include <stddef.h>

typedef enum fault_kind {
    FAULT_MEMORY,
    FAULT_XML_MEMORY,    /**< Inside libxml2. */
    FAULT_SQLITE_MEMORY, /**< Inside SQLite, which has too many calls to fail them all. */
    /* These four strike only after sweep_inside. */
    FAULT_LIBZIP_MEMORY,
    FAULT_ZLIB_MEMORY,
    FAULT_CONNECTOR_MEMORY,
    FAULT_PCRE2_MEMORY,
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
    size_t library_blocks; /**< Of those that sweep_inside hooked. */
    size_t mapped_bytes;
    size_t descriptors;
} holdings;

holdings faults_holdings(void);

void *sweep_reallocate(void *block, size_t size);
void sweep_release(void *block);

/** The sweep judges other libraries' leaks itself, since it must forgive some. Returns `block`. */
void *faults_hide_from_leak_checker(void *block);

/** Starts the function that the linker's --wrap puts in the place of `name`. */
#define WRAP(type, name, ...)                                                                      \
    type __real_##name(__VA_ARGS__);                                                               \
    type __wrap_##name(__VA_ARGS__);                                                               \
    type __wrap_##name(__VA_ARGS__)

/* libraries.c */

void libraries_hook(fault_kind kind);
size_t libraries_blocks(void);

/** How many blocks the libraries' own flaws may have leaked since the last call. */
size_t libraries_take_forgiven(void);

/* flaws.c: call both from within the allocation, since they look at its callers. */

typedef struct allocation {
    fault_kind kind;
    enum { BY_MALLOC, BY_CALLOC, BY_REALLOC, BY_STRDUP } call;
    size_t size;
    const char *text; /**< What strdup copies, or NULL. */
} allocation;

bool flaws_would_crash(allocation wanted);

/** How many blocks the library itself may leak now. */
size_t flaws_most_leaked(allocation failed);

#endif
