"""Speed and memory of asfmail on any folder of mail: `python -m benchmarks FOLDER`."""
