// The functions of MPI that the observer takes the place of. The others run unseen.

#include <algorithm>

#include "host/observers/io_observer/messages.hpp"

namespace mpi = lockstep::open_mpi;
using mpi::Handle;
using mpi::Status;

namespace {

mpi::Messages& messages() { return mpi::Messages::instance(); }

std::span<Handle> requests_at(Handle* first, int count) {
  return {first, first == nullptr ? 0 : static_cast<std::size_t>(std::max(count, 0))};
}

enum class Blocks : std::uint8_t { never, for_one, for_all };

/// One of the calls that wait for requests, or ask about them.
template <class... Arguments>
int complete(const char* name, Blocks blocks, std::span<Handle> requests, Arguments... arguments) {
  if (blocks != Blocks::never) messages().await(requests, blocks == Blocks::for_all);
  return messages().settle(requests, [&] { return mpi::call(name, arguments...); });
}

}  // namespace

extern "C" {

int MPI_Init(int* count, char*** words) {
  const int code = mpi::call("PMPI_Init", count, words);
  messages().start();
  return code;
}

int MPI_Init_thread(int* count, char*** words, int wanted, int* given) {
  const int code = mpi::call("PMPI_Init_thread", count, words, wanted, given);
  messages().start();
  return code;
}

int MPI_Finalize() {
  messages().finish();
  return mpi::call("PMPI_Finalize");
}

int MPI_Wait(Handle* request, Status* status) {
  return complete("PMPI_Wait", Blocks::for_all, requests_at(request, 1), request, status);
}

int MPI_Waitall(int count, Handle* requests, Status* statuses) {
  return complete("PMPI_Waitall", Blocks::for_all, requests_at(requests, count), count, requests,
                  statuses);
}

int MPI_Waitany(int count, Handle* requests, int* index, Status* status) {
  return complete("PMPI_Waitany", Blocks::for_one, requests_at(requests, count), count, requests,
                  index, status);
}

int MPI_Waitsome(int count, Handle* requests, int* ended, int* indices, Status* statuses) {
  return complete("PMPI_Waitsome", Blocks::for_one, requests_at(requests, count), count, requests,
                  ended, indices, statuses);
}

int MPI_Test(Handle* request, int* ended, Status* status) {
  return complete("PMPI_Test", Blocks::never, requests_at(request, 1), request, ended, status);
}

int MPI_Testall(int count, Handle* requests, int* ended, Status* statuses) {
  return complete("PMPI_Testall", Blocks::never, requests_at(requests, count), count, requests,
                  ended, statuses);
}

int MPI_Testany(int count, Handle* requests, int* index, int* ended, Status* status) {
  return complete("PMPI_Testany", Blocks::never, requests_at(requests, count), count, requests,
                  index, ended, status);
}

int MPI_Testsome(int count, Handle* requests, int* ended, int* indices, Status* statuses) {
  return complete("PMPI_Testsome", Blocks::never, requests_at(requests, count), count, requests,
                  ended, indices, statuses);
}

int MPI_Isend(void* data, int count, Handle type, int to, int tag, Handle ranks, Handle* request) {
  return messages().send({data, count, type, to, tag, ranks}, request);
}

int MPI_Issend(void* data, int count, Handle type, int to, int tag, Handle ranks, Handle* request) {
  return MPI_Isend(data, count, type, to, tag, ranks, request);
}

int MPI_Irecv(void* data, int count, Handle type, int from, int tag, Handle ranks,
              Handle* request) {
  return messages().receive({data, count, type, from, tag, ranks}, request);
}

int MPI_Send(void* data, int count, Handle type, int to, int tag, Handle ranks) {
  Handle request = nullptr;
  MPI_Isend(data, count, type, to, tag, ranks, &request);
  return MPI_Wait(&request, mpi::kIgnoreStatus);
}

int MPI_Ssend(void* data, int count, Handle type, int to, int tag, Handle ranks) {
  return MPI_Send(data, count, type, to, tag, ranks);
}

int MPI_Recv(void* data, int count, Handle type, int from, int tag, Handle ranks, Status* status) {
  Handle request = nullptr;
  MPI_Irecv(data, count, type, from, tag, ranks, &request);
  return MPI_Wait(&request, status);
}

int MPI_Sendrecv(void* out, int out_count, Handle out_type, int to, int out_tag, void* in,
                 int in_count, Handle in_type, int from, int in_tag, Handle ranks, Status* status) {
  Handle sent = nullptr;
  MPI_Isend(out, out_count, out_type, to, out_tag, ranks, &sent);
  MPI_Recv(in, in_count, in_type, from, in_tag, ranks, status);
  return MPI_Wait(&sent, mpi::kIgnoreStatus);
}

int MPI_Barrier(Handle ranks) {
  messages().meet("MPI_Barrier", ranks);
  return 0;
}

// Any collective call may wait for all of its ranks, so here each does, where a deadlock is seen.
// NOLINTBEGIN(bugprone-macro-parentheses): `parameters` is a list in parentheses.
#define LOCKSTEP_COLLECTIVE(name, parameters, ...)   \
  int name parameters {                              \
    messages().meet(#name, ranks);                   \
    return mpi::call("P" #name, __VA_ARGS__, ranks); \
  }
// NOLINTEND(bugprone-macro-parentheses)
LOCKSTEP_COLLECTIVE(MPI_Bcast, (void* data, int count, Handle type, int root, Handle ranks), data,
                    count, type, root)
LOCKSTEP_COLLECTIVE(MPI_Reduce,
                    (void* out, void* in, int count, Handle type, Handle operation, int root,
                     Handle ranks),
                    out, in, count, type, operation, root)
LOCKSTEP_COLLECTIVE(MPI_Allreduce,
                    (void* out, void* in, int count, Handle type, Handle operation, Handle ranks),
                    out, in, count, type, operation)
LOCKSTEP_COLLECTIVE(MPI_Gather,
                    (void* out, int out_count, Handle out_type, void* in, int in_count,
                     Handle in_type, int root, Handle ranks),
                    out, out_count, out_type, in, in_count, in_type, root)
LOCKSTEP_COLLECTIVE(MPI_Gatherv,
                    (void* out, int out_count, Handle out_type, void* in, int* counts, int* places,
                     Handle in_type, int root, Handle ranks),
                    out, out_count, out_type, in, counts, places, in_type, root)
LOCKSTEP_COLLECTIVE(MPI_Scatter,
                    (void* out, int out_count, Handle out_type, void* in, int in_count,
                     Handle in_type, int root, Handle ranks),
                    out, out_count, out_type, in, in_count, in_type, root)
LOCKSTEP_COLLECTIVE(MPI_Scatterv,
                    (void* out, int* counts, int* places, Handle out_type, void* in, int in_count,
                     Handle in_type, int root, Handle ranks),
                    out, counts, places, out_type, in, in_count, in_type, root)
LOCKSTEP_COLLECTIVE(MPI_Allgather,
                    (void* out, int out_count, Handle out_type, void* in, int in_count,
                     Handle in_type, Handle ranks),
                    out, out_count, out_type, in, in_count, in_type)
#undef LOCKSTEP_COLLECTIVE

}  // extern "C"
