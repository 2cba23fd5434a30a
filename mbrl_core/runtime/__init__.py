"""What every experiment runs on: the compiler, random streams, progress, threads and the job pool."""
