from datasets_scripts.corpora.dev_split import split_off_dev

DOCUMENTS = [{"id": f"{number:02}"} for number in range(20)]


def dev_ids(documents, copies=()):
    train, dev = split_off_dev(documents, copies)
    assert sorted(document["id"] for document in train + dev) == sorted(document["id"] for document in documents)
    return {document["id"] for document in dev}


def test_the_split_never_changes():
    assert dev_ids(DOCUMENTS) == dev_ids(DOCUMENTS[::-1]) == {"04", "07", "15"}


def test_copies_stay_together():
    held_out = min(dev_ids(DOCUMENTS))
    for other in {document["id"] for document in DOCUMENTS} - {held_out}:
        dev = dev_ids(DOCUMENTS, [(held_out, other)])
        assert (held_out in dev) == (other in dev)
        assert len(dev) == 3
