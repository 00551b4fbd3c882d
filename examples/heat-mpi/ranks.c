/* The MPI calls of Ranks.cs. MPI's handles are macros that differ between its implementations, so C# cannot name them.
   No result is checked, since an error in MPI ends the whole job by default. */
#include <mpi.h>
#include <stddef.h>

void ranks_start(int *rank, int *count, int *rank_on_node) {
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, rank);
  MPI_Comm_size(MPI_COMM_WORLD, count);

  MPI_Comm node;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  MPI_Comm_rank(node, rank_on_node);
  MPI_Comm_free(&node);
}

void ranks_swap(double *values, int length, int other) {
  MPI_Sendrecv_replace(values, length, MPI_DOUBLE, other, 0, other, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

double ranks_max(double value) {
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return value;
}

void ranks_finish(void) {
  MPI_Finalize();
}
