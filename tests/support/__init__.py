"""What the Python suites share: running the binary, posting files and reading pictures."""
from .client import Client, Reply, multipart, pixels, read_folder
from .process import BINARY, ROOT, Server, run, wait_until
from .workers import children_of, peak_memory, proc, resident, state_of, workers_of

__all__ = ["BINARY", "ROOT", "Client", "Reply", "Server", "children_of", "multipart",
           "peak_memory", "pixels", "proc", "read_folder", "resident", "run", "state_of",
           "wait_until", "workers_of"]
