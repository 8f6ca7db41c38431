#define VIENNACL_WITH_OPENCL
#include <viennacl/compressed_matrix.hpp>
#include <viennacl/linalg/cg.hpp>
#include <viennacl/linalg/inner_prod.hpp>
#include <viennacl/linalg/prod.hpp>
#include <viennacl/linalg/sum.hpp>
#include <viennacl/matrix.hpp>
#include <viennacl/vector.hpp>

#include "peers/opencl_peer.hpp"

namespace lockstep::bench::viennacl_peer {

using Work = OpenClPeer::Work;
using Matrix = viennacl::matrix<float>;

/// ViennaCL keeps its contexts in a table, and works on the current one.
void adopt_context(const OpenClPeer& peer) {
  static long id = 0;
  viennacl::ocl::setup_context(++id, peer.context(), peer.device(), peer.queue());
  viennacl::ocl::switch_context(id);
}

template <class T = float>
std::shared_ptr<viennacl::vector<T>> vector_on(const OpenClPeer& peer, const std::string& name) {
  return std::make_shared<viennacl::vector<T>>(
      peer.buffer(name), peer.job.arrays[peer.job.id_of(name)].bytes / sizeof(T));
}

std::shared_ptr<Matrix> matrix_on(const OpenClPeer& peer, const std::string& name, std::size_t rows,
                                  std::size_t columns) {
  if (rows % viennacl::dense_padding_size != 0 || columns % viennacl::dense_padding_size != 0) {
    throw std::runtime_error("it needs a matrix's sides to be multiples of 128.");
  }
  return std::make_shared<Matrix>(peer.buffer(name), rows, columns);
}

/// Leaves a result on the device, as the kernels do.
Work storing(const OpenClPeer& p, const std::function<void(viennacl::scalar<float>&)>& compute) {
  return [compute, total = std::make_shared<viennacl::scalar<float>>(p.buffer("total"), 1)] {
    compute(*total);
  };
}

Work saxpy(const OpenClPeer& p) {
  adopt_context(p);
  return [a = p.job.number("a"), x = vector_on(p, "x"), y = vector_on(p, "y")] { *y += a * *x; };
}

Work sum(const OpenClPeer& p) {
  adopt_context(p);
  return storing(p, [x = vector_on(p, "x")](viennacl::scalar<float>& total) {
    viennacl::linalg::sum_impl(*x, total);
  });
}

Work dot(const OpenClPeer& p) {
  adopt_context(p);
  return storing(p, [x = vector_on(p, "x"), y = vector_on(p, "y")](viennacl::scalar<float>& total) {
    viennacl::linalg::inner_prod_impl(*x, *y, total);
  });
}

Work scan(const OpenClPeer& p) {
  adopt_context(p);
  return [values = vector_on<cl_uint>(p, "values"), sums = vector_on<cl_uint>(p, "sums")] {
    viennacl::linalg::exclusive_scan(*values, *sums);
  };
}

Work transpose(const OpenClPeer& p) {
  adopt_context(p);
  return [source = matrix_on(p, "source", p.job.x, p.job.y),
          target = matrix_on(p, "target", p.job.y, p.job.x)] {
    viennacl::linalg::trans(
        viennacl::trans(static_cast<const viennacl::matrix_base<float>&>(*source)), *target);
  };
}

Work sgemm(const OpenClPeer& p) {
  adopt_context(p);
  return [a = matrix_on(p, "a", p.job.x, p.job.z), b = matrix_on(p, "b", p.job.z, p.job.y),
          c = matrix_on(p, "c", p.job.x, p.job.y)] {
    c->clear();  // It multiplies the old values by 0, which leaves NaN as it is.
    viennacl::linalg::prod_impl(*a, *b, *c, 1.0F, 0.0F);
  };
}

Work conjugate_gradients(const OpenClPeer& p) {
  adopt_context(p);
  const auto b = vector_on(p, "b");
  const auto entries = vector_on(p, "values")->size();
  // A tolerance that is never met makes it take every iteration.
  const viennacl::linalg::cg_tag tag(1e-30, static_cast<unsigned>(p.job.number("iterations")));
  return [&p, b, entries, tag, x = vector_on(p, "x"),
          matrix = std::shared_ptr<viennacl::compressed_matrix<float>>()]() mutable {
    // The matrix studies its rows as it is made, so that must wait for the upload.
    if (!matrix) {
      // Its constructor from cl_mem handles crashes, so the arrays go by way of the host.
      const auto fetch = [&](const char* name, auto host) {
        clEnqueueReadBuffer(p.queue(), p.buffer(name), CL_TRUE, 0, host.size() * sizeof host[0],
                            host.data(), 0, nullptr, nullptr);
        return host;
      };
      matrix = std::make_shared<viennacl::compressed_matrix<float>>(b->size(), b->size(), entries);
      matrix->set(fetch("row_offsets", std::vector<cl_uint>(b->size() + 1)).data(),
                  fetch("columns", std::vector<cl_uint>(entries)).data(),
                  fetch("values", std::vector<float>(entries)).data(), b->size(), b->size(),
                  entries);
    }
    *x = viennacl::linalg::solve(*matrix, *b, tag);
  };
}

}  // namespace lockstep::bench::viennacl_peer

const char* lockstep_peer_name() { return "ViennaCL " LOCKSTEP_PEER_VERSION; }

lockstep::bench::Peer* lockstep_peer(const lockstep::bench::PeerJob& job) {
  namespace here = lockstep::bench::viennacl_peer;
  return lockstep::bench::OpenClPeer::make(job, {{"saxpy", here::saxpy},
                                                 {"sum", here::sum},
                                                 {"dot", here::dot},
                                                 {"scan", here::scan},
                                                 {"transpose", here::transpose},
                                                 {"sgemm", here::sgemm},
                                                 {"cg", here::conjugate_gradients}});
}
