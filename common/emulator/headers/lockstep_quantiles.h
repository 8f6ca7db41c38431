// The value below which a share `p` of a distribution lies, for 0 < p < 1. These turn evenly spread
// numbers into other distributions, in kernels and in the runtime alike. The includer
// defines LOCKSTEP_QUANTILE as their qualifiers.
#pragma once

// NOLINTBEGIN: it shares a namespace with the user's program.
LOCKSTEP_QUANTILE double __lockstep_normal_quantile(double p) {
  // Newton's method on the logarithm of the tail, which is concave, so it cannot run away.
  const double tail = log(p < 0.5 ? p : 1 - p);
  double x = sqrt(-2 * tail);
  for (int step = 0; step < 6; ++step) {
    const double beyond = erfc(x * 0.7071067811865476) / 2;
    x += (log(beyond) - tail) * beyond * 2.5066282746310007 * exp(x * x / 2);
  }
  return p < 0.5 ? -x : x;
}

LOCKSTEP_QUANTILE unsigned __lockstep_poisson_quantile(double p, double mean) {
  // No number is as rare as those that lie further from the mean than this.
  const double reach = 10 * sqrt(mean) + 30;
  double k = mean > reach ? floor(mean - reach) : 0;
  double chance = exp(k * log(mean) - mean - lgamma(k + 1));
  for (p -= chance; p > 0 && k < mean + reach; p -= chance) chance *= mean / ++k;
  return (unsigned)k;
}
// NOLINTEND
