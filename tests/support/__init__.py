"""What the Python suites share: running the binary, posting files and reading pictures."""
from .client import Client, Reply, multipart, pixels, read_folder
from .process import BINARY, ROOT, Server, run, wait_until

__all__ = ["BINARY", "ROOT", "Client", "Reply", "Server", "multipart", "pixels", "read_folder",
           "run", "wait_until"]
