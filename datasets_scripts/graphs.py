"""A document as a networkx graph."""

from typing import TYPE_CHECKING

from datasets_scripts.extras import require
from processing.documents import Document

if TYPE_CHECKING:
    import networkx


def to_networkx(document: Document) -> "networkx.MultiDiGraph":
    """Nodes are the indices of components, and edges run from a reason to what it argues for or against.

    It is a multigraph because annotators may put two labels on one pair.
    """
    graph = require("networkx", "formats").MultiDiGraph()
    graph.graph.update({key: document[key] for key in ("id", "text") if key in document})
    graph.add_nodes_from(enumerate(document["components"]))
    for relation in document["relations"]:
        details = {key: value for key, value in relation.items() if key not in ("source", "target")}
        graph.add_edge(relation["source"], relation["target"], **details)
    return graph
