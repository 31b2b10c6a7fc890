"""What tests and benchmarks share: invented judgments, and a scripted provider."""
