// Real jobs of three ranks, in which rank 1 fails.

#include <fmt/format.h>

#include "tests/support/sandbox.h"

namespace crashfold::test {
namespace {

constexpr std::string_view kRing = R"c(
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
int* volatile nowhere;
void give_up(int signal) { MPI_Abort(MPI_COMM_WORLD, signal); }
void misbehave(const char* way) {
  if (strcmp(way, "handled") == 0) signal(SIGSEGV, give_up);
  if (strcmp(way, "segfault") == 0 || strcmp(way, "handled") == 0) *nowhere = 1;
  if (strcmp(way, "abort") == 0) abort();
  if (strcmp(way, "kill") == 0) raise(SIGKILL);
  if (strcmp(way, "mpi-abort") == 0) MPI_Abort(MPI_COMM_WORLD, 7);
  if (strcmp(way, "exit") == 0) fputs("cannot open tides.dat\n", stderr), exit(3);
  while (strcmp(way, "hang") == 0) sleep(1);
}
int main(int count, char** words) {
  int rank;
  MPI_Init(&count, &words);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 1) misbehave(words[1]);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
})c";

class Cluster {
 public:
  explicit Cluster(std::string_view mpi) : mpi_(mpi) {
    box_.write("ring.c", kRing);
    box_.output(fmt::format("mpicc.{} -g ring.c -o ring", mpi));
  }

  /// `$launch` starts three ranks. `why` prints the outcome, and the cause's rank and culprit.
  [[nodiscard]] std::string run(std::string_view script) const {
    return box_.output(fmt::format(R"sh(
      export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
      export OMPI_MCA_btl=self,vader OMPI_MCA_pml=ob1 OMPI_MCA_odls_base_sigkill_timeout=0
      launch="mpirun.{} -n 3"
      why() {{ crashfold why --json "$@" | jq -r '"\(.outcome) \(.cause.rank) \(.cause.signal) \(.cause.culprit.name)"'; }}
      {})sh",
                                   mpi_, script));
  }

  [[nodiscard]] std::string from_log(std::string_view way) const {
    return run(fmt::format("$launch $PWD/ring {} > log 2>&1 || :; why log", way));
  }

  [[nodiscard]] std::string from_store(std::string_view way, std::string_view options = "") const {
    return run(fmt::format(
        "PBS_JOBID={0} crashfold run {1} -- $launch $PWD/ring {0} > log 2>&1 || :; why --job {0}",
        way, options));
  }

 private:
  Sandbox box_;
  std::string_view mpi_;
};

}  // namespace

TEST_CASE("Open MPI's log names the rank that failed") {
  const Cluster cluster("openmpi");
  CHECK(cluster.from_log("segfault") == "failure 1 SIGSEGV misbehave\n");
  CHECK(cluster.from_log("abort") == "failure 1 SIGABRT misbehave\n");
  CHECK(cluster.from_log("kill") == "killed 1 SIGKILL null\n");
  CHECK(cluster.from_log("exit") == "failure 1 null null\n");
  CHECK_CONTAINS(cluster.run("crashfold why log"), "cannot open tides.dat");
  CHECK(cluster.from_log("nothing") == "none null null null\n");
  CHECK(cluster.run("ls -A .local 2> /dev/null || :").empty());
}

TEST_CASE("MPICH's log says how the job failed, and names the rank where it can") {
  const Cluster cluster("mpich");
  CHECK(cluster.from_log("kill") == "killed null SIGKILL null\n");
  CHECK(cluster.from_log("mpi-abort") == "failure 1 null null\n");
  CHECK(cluster.from_log("segfault").starts_with("failure "));
}

TEST_CASE("the store names the rank that failed or hung, under either MPI") {
  for (const char* mpi : {"openmpi", "mpich"}) {
    CAPTURE(mpi);
    const Cluster cluster(mpi);
    CHECK(cluster.from_store("segfault") == "failure 1 SIGSEGV misbehave\n");
    CHECK(cluster.from_store("abort") == "failure 1 SIGABRT misbehave\n");
    CHECK(cluster.from_store("handled") == "failure 1 SIGSEGV misbehave\n");
    CHECK(cluster.from_store("mpi-abort") == "failure 1 null misbehave\n");
    CHECK(cluster.from_store("hang", "--timeout 4s") == "hang 1 null misbehave\n");
    CHECK(cluster.run(
              "PBS_JOBID=9 $launch crashfold run -- $PWD/ring kill &> log || :; why --job 9") ==
          "killed 1 SIGKILL null\n");
    CHECK_CONTAINS(cluster.run("PBS_JOBID=10 $launch crashfold run -- $PWD/ring exit &> log || :; "
                               "crashfold why --job 10"),
                   "cannot open tides.dat");
  }
}

TEST_CASE("the handler's record and the job's log count once, in either order") {
  const Cluster cluster("openmpi");
  CHECK(cluster.run(R"sh(
    PBS_JOBID=8812 $launch -x LD_PRELOAD=$BUILD/lib/libcrashfold.so -x CRASHFOLD_SPOOL=$PWD/spool $PWD/ring segfault &> slurm-8812.out || :
    cp -r spool again
    counts() { crashfold list --db $1 --json | jq -r '"\(.count) \(.signature)"'; }
    crashfold ingest --db a spool > /dev/null; crashfold ingest --db a slurm-8812.out > /dev/null; counts a
    crashfold ingest --db b slurm-8812.out > /dev/null; crashfold ingest --db b again > /dev/null; counts b)sh") ==
        "1 misbehave\n1 misbehave\n");
}

}  // namespace crashfold::test
