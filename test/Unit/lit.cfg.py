"""Runs the GoogleTest programs that jitspec_unittest builds."""

import lit.formats

config.name = "jitspec-unit"
config.test_source_root = config.test_exec_root = f"{config.build_root}/test/Unit"
config.test_format = lit.formats.GoogleTest(".", "Tests")

config.environment["HOME"] = f"{config.test_exec_root}/home"
config.environment["CUDA_PATH"] = config.cuda_root
