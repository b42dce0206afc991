"""The processes inside a jail that start, watch and stop programs, and how we talk to them."""
