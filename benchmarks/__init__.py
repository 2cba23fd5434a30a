"""Speed and memory, each beside a peer or a baseline in the same run. `make bench` prints them."""
