// With an argument, every rank crashes. With none, rank 2 never comes to the barrier.

#include <mpi.h>
#include <stdio.h>
#include <unistd.h>

static void ready(int rank) {
  char name[32];
  snprintf(name, sizeof name, "ready.%d", rank);
  FILE* file = fopen(name, "w");
  fprintf(file, "%d\n", getpid());
  fclose(file);
}

static void scribble(void) { *(volatile int*)0 = 1; }

static void straggle(int rank) {
  for (ready(rank);;) pause();
}

static void exchange(int rank) {
  ready(rank);
  MPI_Barrier(MPI_COMM_WORLD);
}

int main(int argc, char** argv) {
  int rank = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (argc == 1 && rank == 2) straggle(rank);
  exchange(rank);
  scribble();
}
