"""A tamper-evident ledger of what AI agents do and decide.

`Ledger` and `verify` are the short way. `Writer`, `validate`, `read` and `default_rules` are those
of Bellbook's package, so `import deedbook as bellbook` runs a program that was written for it.
Every call is carried out by the Java core, in one process that ends with this one.
"""

from importlib.metadata import version

from ._bellbook import Receipt, Record, Report, Writer, default_rules, read, validate
from ._bridge import DeedbookError, DeedbookWarning
from ._ledger import Ledger, Verification, verify
from ._requests import Commit

__version__ = version("deedbook")

__all__ = [
    "Commit",
    "DeedbookError",
    "DeedbookWarning",
    "Ledger",
    "Receipt",
    "Record",
    "Report",
    "Verification",
    "Writer",
    "__version__",
    "default_rules",
    "read",
    "validate",
    "verify",
]
