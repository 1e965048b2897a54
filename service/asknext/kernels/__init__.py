"""numba loops over plain arrays. They allocate nothing: a wrapper hands each its workspace."""
