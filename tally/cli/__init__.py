"""The command line. Each command is one module: arguments in, a library call, print."""
