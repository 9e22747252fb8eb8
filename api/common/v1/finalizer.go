package v1

// Finalizer is on a resource only while its deletion needs more than the garbage collector can do.
const Finalizer = "usher.dev/cleanup"
