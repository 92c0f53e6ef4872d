"""Servers, a mail client and a proxy, shared by the tests and the benchmarks."""
