"""Times the two operators of operators.cu, in eager mode and in a CUDA graph.

PyTorch builds them with nvcc, or with the compiler that PYTORCH_NVCC names.
"""

# mypy: disable-error-code="import-not-found"
import argparse
import hashlib
import statistics
import time
from collections.abc import Callable
from pathlib import Path

import torch
from torch.nn import functional
from torch.utils import cpp_extension, data

BATCH, CHANNELS, SIDE, FILTER, WINDOW = 16, 96, 56, 5, 2


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--library", help="use what setup.py has built, and build nothing")
    add("--seconds", type=float, default=2, help="how long to warm up")
    add("--graph-only", action="store_true", help="leave out eager mode's timing")
    add("--build-only", action="store_true", help="needs no GPU")
    return parser.parse_args()


def layer(images: torch.Tensor, weights: torch.Tensor) -> torch.Tensor:
    operators = torch.ops.example
    return operators.max_pool(operators.depthwise(images, weights), WINDOW)


def reference(images: torch.Tensor, weights: torch.Tensor) -> torch.Tensor:
    filters = weights.double().unsqueeze(1)
    full = functional.conv2d(images.double(), filters, padding="same", groups=CHANNELS)
    return functional.max_pool2d(full, WINDOW).float()


def microseconds(step: Callable[[], object], seconds: float) -> float:
    """Returns the median time of a step, by the clock on the wall."""
    steps = 100
    times: list[float] = []
    end = time.perf_counter() + seconds
    while (start := time.perf_counter()) < end or not times:
        for _ in range(steps):
            step()
        torch.cuda.synchronize()
        times.append((time.perf_counter() - start) / steps * 1e6)
    return statistics.median(times)


def main() -> None:
    options = parse_arguments()
    if options.library:
        torch.ops.load_library(options.library)
    else:
        source = str(Path(__file__).with_name("operators.cu"))
        cpp_extension.load("operators", [source], is_python_module=False)
    if options.build_only:
        return

    torch.manual_seed(0)
    samples = torch.randn(4 * BATCH, CHANNELS, SIDE, SIDE)
    weights = torch.randn(CHANNELS, FILTER, FILTER).cuda()
    images = samples[:BATCH].cuda()

    def report(name: str, step: Callable[[], object]) -> None:
        microseconds(step, options.seconds)
        print(f"{name}: {microseconds(step, 0.3):.1f} us")

    layer(images, weights)
    if not options.graph_only:
        report("eager", lambda: layer(images, weights))

    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        replayed = layer(images, weights)
    report("graph", graph.replay)

    # Forked workers feed both forms, on a stream other than the default one.
    loader = data.DataLoader(
        samples, BATCH, num_workers=2, multiprocessing_context="fork"
    )
    outputs = hashlib.sha256()
    with torch.cuda.stream(torch.cuda.Stream()):
        for batch in loader:
            images.copy_(batch)
            graph.replay()
            eager = layer(images, weights)
            torch.testing.assert_close(replayed, eager, rtol=0, atol=0)
            wanted = reference(images, weights)
            torch.testing.assert_close(eager, wanted, rtol=0, atol=1e-4)
            outputs.update(eager.cpu().numpy().tobytes())
    print(f"outputs: {outputs.hexdigest()[:16]}")


if __name__ == "__main__":
    main()
