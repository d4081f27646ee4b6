"""Three games with exact answers. They calibrate the engine, and are the examples to copy."""
