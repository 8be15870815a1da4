/* Assertions that name their place, for the tests in C and in C++. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fourline.h"

static void check(int holds, const char *condition, int line) {
    if (!holds) {
        fprintf(stderr, "line %d: not %s (last error: %s)\n", line, condition, fourline_last_error());
        exit(1);
    }
}

#define CHECK(condition) check((condition), #condition, __LINE__)
#define OK(call) CHECK((call) == FOURLINE_OK)
#define FAILS(call, status, cause) CHECK((call) == (status) && strstr(fourline_last_error(), (cause)) != NULL)
