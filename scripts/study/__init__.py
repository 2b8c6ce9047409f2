"""The parts of scripts/batching-study."""
