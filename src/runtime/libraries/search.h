/* search.h: finding one of the CUDA toolkit's libraries on the machine that runs the program. */
#ifndef RUNTIME_LIBRARY_SEARCH_H
#define RUNTIME_LIBRARY_SEARCH_H

/* `name` is such as "cublas", and the versions are those in its file's name in CUDA 13 and 12. Null if there is none
 * that the driver and the GPUs can serve. */
void *library_search(const char *name, int version_in_13, int version_in_12);

#endif
