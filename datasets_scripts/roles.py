"""What the link labels of known corpora and annotation tools mean."""

import re

_AGAINST = re.compile(
    "against|attack|conflict|contra|counter|disagree|objection|oppos|rebut|refut|undercut|undermin|^(con|reb|und)$",
    re.IGNORECASE,
)


def is_objection(relation_label: str) -> bool:
    return bool(_AGAINST.search(relation_label))
