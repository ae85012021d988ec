"""What a user of transformers would type. It imports nothing of gmam's, so that it can also run on remote code."""

import pandas as pd
import pytest
import torch
from datasets import Dataset
from transformers.pipelines.pt_utils import KeyDataset

TEXTS = ["", " ", "Keep the ferry. Nurses rely on it.", "Mend the old bridge now. " * 30, "No."]
IDS = [50, 40, 30, 20, 10]


def graphs(rows):
    """What is the same in any batch, and in a table, where attributes are padded in."""
    return [
        (
            [(part["start"], part["end"], part["label"], part["text"]) for part in row["components"]],
            [(link["source"], link["target"], link["label"]) for link in row["relations"]],
            "windowed" in row.get("flags", []),
        )
        for row in rows
    ]


def data():
    return Dataset.from_dict({"id": IDS, "text": TEXTS, "town": list("abcde")})


def a_key_dataset(pipe):
    assert list(pipe(KeyDataset(data(), "text"), batch_size=2)) == pipe(TEXTS, batch_size=2)


def the_three_steps_in_turn(pipe):
    found = [pipe.postprocess(pipe.forward(pipe.preprocess(text))) for text in TEXTS]
    assert graphs(found) == graphs(pipe(TEXTS))
    given = pipe.forward(pipe.preprocess(found[2], given_spans=True), num_beams=2)
    assert pipe.postprocess(given, threshold=0.1) == pipe(found[2], given_spans=True, num_beams=2, threshold=0.1)


def the_processor_and_then_the_model(pipe):
    inputs = pipe.processor(TEXTS, return_tensors="pt", padding=True, truncation=True).to("cpu")
    with torch.no_grad():
        output = pipe.model(**inputs)
    count, document = output.spans.shape[1], pipe(TEXTS[2])
    assert output.link_scores.shape == (len(TEXTS), count, count, len(pipe.model.config.relation_labels))
    assert not output.type_scores[0].any() and not output.link_scores[0].any()
    chances, types = output.type_scores[2, : len(document["components"])].max(dim=-1)
    labels = [pipe.model.config.id2label[index] for index in types.tolist()]
    assert labels and labels == [part["label"] for part in document["components"]]
    scores = (output.boundary_scores[2, : len(chances)] * chances).tolist()
    assert scores == pytest.approx([part["score"] for part in document["components"]], abs=1e-3)
    with pytest.raises(ValueError, match="truncation=True"):
        pipe.processor(TEXTS)


def the_labels_in_the_config(pipe):
    config = pipe.model.config
    assert (config.id2label, config.label2id) == ({0: "claim", 1: "premise"}, {"claim": 0, "premise": 1})


def map_in_batches_of_which_the_first_is_empty(pipe):
    mapped = data().map(pipe, batched=True, batch_size=2, remove_columns="town")
    assert mapped.column_names == ["id", "text", "components", "relations", "flags"]
    assert list(mapped["id"]) == IDS and graphs(mapped) == graphs(pipe(TEXTS))
    assert graphs(mapped.map(pipe, batched=True, batch_size=2)) == graphs(mapped)


def a_batch_of_columns(pipe):
    batch = data()[:]
    columns = pipe(batch)
    assert columns["id"] == IDS and batch == data()[:]
    assert graphs(Dataset.from_dict(columns)) == graphs(pipe(TEXTS))


def a_data_frame(pipe):
    frame = pd.DataFrame({"id": IDS, "text": [None, *TEXTS[1:]]}, index=list("vwxyz"))
    found = pipe(frame)
    assert found[["id", "text"]].equals(frame) and list(frame) == ["id", "text"]
    assert graphs(found.to_dict("records")) == graphs(pipe(frame["text"])) == graphs(pipe(TEXTS))
    with pytest.raises(ValueError, match='a column "text"'):
        pipe(frame.rename(columns={"text": "comment"}))


def map_by_rows_with_ids_of_ones_own(pipe):
    for rows in (data(), data().select([3, 2])):
        mapped = rows.map(lambda row: pipe(row["text"]))
        assert list(mapped["id"]) == list(rows["id"]) and graphs(mapped) == graphs(pipe(rows))
    assert not any("id" in document for document in pipe(TEXTS))


HABITS = [
    a_key_dataset,
    the_three_steps_in_turn,
    the_processor_and_then_the_model,
    the_labels_in_the_config,
    map_in_batches_of_which_the_first_is_empty,
    a_batch_of_columns,
    a_data_frame,
    map_by_rows_with_ids_of_ones_own,
]
