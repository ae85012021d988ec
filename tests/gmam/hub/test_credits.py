import json

import pytest

import gmam
from gmam.hub.credits import corpora_behind
from gmam.hub.records import read_record, write_record


def _says_it_learned_from(folder, name):
    record = read_record(folder)
    write_record(folder, record | {"data": record["data"] | {"name": name}})


def test_credit_passes_down_every_generation_but_the_name_of_private_data_does_not(short_run, tmp_path):
    base = short_run["base_model"]
    for name in ("CDCP", "complaints.jsonl"):
        gmam.train(**short_run | {"base_model": base, "output_dir": tmp_path / name})
        _says_it_learned_from(base := tmp_path / name, name)
    gmam.train(**short_run | {"members": [{}, {"base_model": str(base)}]})

    exported = tmp_path / "exported"
    gmam.export(short_run["output_dir"], exported)
    assert read_record(exported)["data"]["earlier_corpora"] == ["CDCP"]
    card = (exported / "README.md").read_text()
    assert "Open Database License" in card and "general corpus" not in card


@pytest.mark.parametrize(
    ("settings", "corpora"),
    [
        ({"base_model": "cdcp-biaffine@0123abcd"}, ["CDCP"]),
        ({"base_model": "multilingual"}, ["gmam-multilingual"]),
        ({"base_model": "team/encoder", "member_changes": [{}, {"base_model": "general"}]}, ["gmam-general"]),
        ({"base_model": "team/encoder"}, []),
    ],
)
def test_a_starter_is_credited_by_a_model_whose_record_is_silent(tmp_path, settings, corpora):
    (tmp_path / "config.json").write_text(json.dumps(settings))
    assert corpora_behind(tmp_path) == corpora
