"""The normal distribution's tail, for loops that hold no GIL and must not import SciPy."""

from libc.math cimport erfc, log, log1p, sqrt


cdef inline double log_normal_tail(double z) noexcept nogil:
    if z < 36:  # beyond, erfc underflows, and its series is right to 1e-10
        return log(erfc(z / sqrt(2)) / 2)
    cdef double r = 1 / (z * z)
    return -z * z / 2 - log(z) - 0.9189385332046727 + log1p(r * (r * (3 - 15 * r) - 1))
