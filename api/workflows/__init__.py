"""One function for each thing that arcwise does. Every front end calls these.

A workflow takes a `Project`, its own options, and an `Execution`. It returns a `Result`, and
neither prints nor raises warnings. Importing one never imports Polars, so that the command line can
fork its workers first.

>>> project = arcwise.Project.open("examples")
>>> arcwise.workflows.count(project, "VERB & <obj>").value
14
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
