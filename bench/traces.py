"""The text of a job's crashes, as UCX prints it."""


def ucx_trace(rank: int) -> bytes:
    """One rank's fault. Each has its own pid and load addresses, on one of 1,000 hosts."""
    pid = 10_000 + rank // 1000
    libs, exe = 0x7F00_0000_0000 + (rank << 20), 0x5500_0000_0000 + (rank << 16)
    frames = [
        ("/opt/ucx/lib/libucs.so.0(ucs_handle_error+0x2dc)", libs + 0x28E9C),
        ("/opt/ucx/lib/libucs.so.0(+0x2908c)", libs + 0x2908C),
        ("/opt/ucx/lib/libucs.so.0(+0x2923a)", libs + 0x2923A),
        ("/opt/sys/lib/libc.so.6(+0x3c050)", libs + 0x7C050),
        (f"/opt/mesh/lib/libmesh.so(+{0x12F3 + rank % 4 * 16:#x})", libs + 0xC12F3 + rank % 4 * 16),
        ("/opt/mesh/lib/libmesh.so(_ZN4mesh4Grid6refineEm+0x9)", libs + 0xC1379),
        ("/opt/mesh/lib/libmesh.so(_ZN4mesh3runEv+0x4c7)", libs + 0xC19B7),
        ("./solve(+0x1290)", exe + 0x1290),
        ("/opt/sys/lib/libc.so.6(+0x2724a)", libs + 0x6724A),
        ("/opt/sys/lib/libc.so.6(__libc_start_main+0x85)", libs + 0x67305),
        ("./solve(+0x10d1)", exe + 0x10D1),
    ]
    lines = [
        f"[node{rank % 1000:03}:{pid}:0:{pid}] Caught signal 11 "
        "(Segmentation fault: address not mapped to object at address (nil))",
        f"==== backtrace (tid:{pid:7}) ====",
        *(f"{depth:2}  {place} [{address:#x}]" for depth, (place, address) in enumerate(frames)),
        "=" * 33,
    ]
    return "".join(line + "\n" for line in lines).encode()
