"""`gmam train`"""

import argparse
import dataclasses
import json
from collections.abc import Sequence
from typing import Any

from gmam.cli.quiet import quiet_libraries
from gmam.cli.visibility import add_visibility_arguments
from gmam.training.recipe import SECTIONS, Recipe, parse_yaml, refuse_unknown
from processing.documents import InputError

TAKES_OTHER_FLAGS = True
_SCORE_NAMES = {"dev": "end to end", "dev_given_spans": "with spans given"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "Any other setting of a recipe or of TrainingArguments is a flag too, such as --num_train_epochs 5, "
        "--lora_rank 0, --processor.unit paragraph or --config.graph_shape forest. Repeating a command resumes it."
    )
    parser.add_argument("recipe", nargs="?", metavar="RECIPE.yaml", help="the settings of a run; goes first")
    parser.add_argument("--train_data", metavar="PATH", help="annotated texts, in any format that gmam reads")
    parser.add_argument("--eval_data", metavar="PATH", help="dev texts (default: 15%% of the training texts)")
    parser.add_argument(
        "--base_model",
        metavar="NAME",
        help="a starter (default: general), an earlier model, or an encoder on the Hub as NAME[@REVISION]",
    )
    parser.add_argument("--model_type", metavar="TYPE", help="biaffine (the default) or gmam")
    parser.add_argument("--output_dir", metavar="DIR", help="where the model goes")
    parser.add_argument("--overwrite", action="store_true", help="replace a model or run that gmam left in DIR")
    parser.add_argument("--json", action="store_true", help="print the run's record as JSON")
    add_label_arguments(parser)
    group = parser.add_argument_group("with --push_to_hub")
    group.add_argument("--commit_message", "--commit-message", metavar="TEXT", help="the message of the upload")
    add_visibility_arguments(group)


def add_label_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--rename-label",
        "--rename_label",
        action="append",
        type=_rename,
        default=[],
        metavar="OLD=NEW",
        help="rename a label; two renamed alike are merged; may be repeated",
    )
    parser.add_argument(
        "--drop-label", "--drop_label", action="append", default=[], metavar="LABEL", help="may be repeated"
    )


def run(arguments: argparse.Namespace) -> None:
    quiet_libraries()
    from gmam.hardware import use_every_core
    from gmam.training.run import train

    use_every_core()
    named = {
        name: getattr(arguments, name) for name in ("train_data", "eval_data", "base_model", "model_type", "output_dir")
    }
    named |= {"rename_labels": dict(arguments.rename_label), "drop_labels": arguments.drop_label}
    settings = _parse_settings(arguments.other_flags) | {name: value for name, value in named.items() if value}
    if arguments.private is not None:
        settings["hub_private_repo"] = arguments.private
    record = train(
        arguments.recipe or None, overwrite=arguments.overwrite, commit_message=arguments.commit_message, **settings
    )
    if record:
        print(json.dumps(record) if arguments.json else _table(record))


def _parse_settings(flags: Sequence[str]) -> dict[str, Any]:
    """`--name value`, `--name=value`, or `--name` alone for true. Values are YAML; `--section.name` nests."""
    from transformers import TrainingArguments

    fields = {field.name: field for kind in (TrainingArguments, Recipe) for field in dataclasses.fields(kind)}
    groups: list[list[str]] = []
    for word in flags:
        if word.startswith("--"):
            groups.append(word[2:].split("=", 1))
        elif groups:
            groups[-1].append(word)
        else:
            raise InputError(f"Unexpected argument {word!r}. See `gmam train --help`.")
    settings: dict[str, Any] = {}
    for flag, *words in groups:
        *sections, name = flag.replace("-", "_").split(".")
        if not sections and name.startswith("no_") and name[3:] in fields:
            name, words = name[3:], ["false"]
        refuse_unknown(sections[:1] or [name], SECTIONS if sections else fields, "flag")
        place = settings
        for section in sections:
            place = place.setdefault(section, {})
        place[name] = _parse_value(words, None if sections else fields[name])
    return settings


def _parse_value(words: list[str], field: dataclasses.Field[Any] | None) -> Any:
    if field is not None and field.type in (list[str], list[str] | None):
        return words
    if field is not None and field.type in (str, str | None) and len(words) == 1:
        return words[0]
    is_strategy = field is not None and field.name.endswith("_strategy")  # whose "no" is not false
    values = words if is_strategy else [parse_yaml(word) for word in words]
    return True if not values else values[0] if len(values) == 1 else values


def _rename(value: str) -> tuple[str, str]:
    old, _, new = value.partition("=")
    if not new:
        raise argparse.ArgumentTypeError(f"{value!r} is not of the form OLD=NEW")
    return old, new


def _table(record: dict[str, Any]) -> str:
    lines = [f"Trained on {record['data']['train_documents']} documents for {record['epochs']:g} epochs."]
    for key, setting in _SCORE_NAMES.items():
        if key in record["scores"]:
            lines.append(f"\nOn {record['data']['dev_documents']} dev documents, {setting}:")
            lines += [f"  {name.replace('_', ' '):<28}{value:6.1f}" for name, value in record["scores"][key].items()]
    return "\n".join(lines)
