"""`gmam.summarize`: all that `gmam report` does, from reading to writing."""

import html
import io
import logging
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from datasets_scripts.files import open_binary_output, open_output
from datasets_scripts.formats.jsonl import to_line
from datasets_scripts.options import ReadOptions
from datasets_scripts.roles import check_labels
from gmam.analysis.columns import find_column
from gmam.analysis.defaults import EMBEDDING_MODEL, ENTAILMENT_MODEL, MATCHER_BASE
from gmam.analysis.headcount import count_people, find_copies_columns
from gmam.analysis.intake import Intake
from gmam.analysis.meaning import Meaning
from gmam.analysis.provenance import Provenance
from gmam.analysis.submissions import special_status
from gmam.analysis.summary import Summary
from gmam.guard import guard_inputs, guard_themes, is_among_inputs
from gmam.hub.records import read_settings, recorded_scores
from gmam.hub.starters import find_model
from gmam.report.as_json import summary_json
from gmam.report.page import write_page
from gmam.report.workbook import write_workbook
from gmam.report.workbook_reading import read_themes
from gmam.screening.flags import flag
from gmam.screening.language import ENGLISH, is_foreign
from processing.documents import Document, InputError

if TYPE_CHECKING:
    from gmam.prediction.predictor import Predictor

logger = logging.getLogger(__name__)

_MIN_FOREIGN_SHARE = 0.05

PathName = str | os.PathLike[str]


class Report(dict[str, Any]):
    """The figures, as `gmam report --json` prints them. A notebook shows the page."""

    def __init__(self, summary: Summary, intake: Intake, themes: Path | None, **page_options: Any) -> None:
        super().__init__(summary_json(summary))
        self._summary, self._themes, self._page_options = summary, themes, page_options
        self._paths, self._attachments = intake.paths, intake.attachments

    def save(self, path: PathName) -> None:
        """Write the page or, for a name that ends in `.xlsx` or `.json`, the workbook or the figures."""
        path = Path(path)
        guard_inputs(path, self._paths, self._attachments, is_report=True)
        guard_themes(path, self._themes)
        kind = output_kind(path)
        with open_binary_output(path) if kind == "workbook" else open_output(path) as stream:
            self.write(kind, stream)

    def write(self, kind: str, stream: Any) -> None:
        """`kind` is `page`, `json` or, to a binary stream, `workbook`."""
        if kind == "workbook":
            write_workbook(self._summary, stream)
        elif kind == "json":
            print(to_line(self), file=stream)
        else:
            write_page(self._summary, stream, **self._page_options)

    def _repr_html_(self) -> str:
        """In a frame, the page and the notebook can't reach each other."""
        self.write("page", page := io.StringIO())
        return (
            '<iframe title="Report" sandbox="allow-scripts allow-modals" style="width:100%;height:720px;border:0" '
            f'srcdoc="{html.escape(page.getvalue())}"></iframe>'
        )

    @property
    def sizes(self) -> str:
        themes, requests = len(self["themes"]), len(self["requests"])
        return f"{themes:,} theme(s), {requests:,} request(s), {self['coverage']['received']:,} received"

    def __repr__(self) -> str:
        return f"<Report: {self.sizes}>"


def output_kind(path: Path) -> str:
    return {".json": "json", ".xlsx": "workbook"}.get(path.suffix.lower(), "page")


def summarize(
    texts_or_documents: PathName | Iterable[Any],
    *,
    themes: PathName | None = None,
    submitter_column: str | None = None,
    group_by: str | None = None,
    title: str = "What people ask for",
    model: "PathName | Predictor | None" = None,
    attachments: PathName | None = None,
    any_language: bool = False,
    copies_columns: Sequence[str] = (),
    request_labels: Sequence[str] = (),
    objection_labels: Sequence[str] = (),
    input_format: str | None = None,
    encoding: str | None = None,
    text_columns: Sequence[str] = (),
    id_column: str | None = None,
    sheet: str | None = None,
    header_row: int | None = None,
    embedding_model: str = EMBEDDING_MODEL,
    entailment_model: str = ENTAILMENT_MODEL,
    matcher_base: str | None = None,
) -> Report:
    """The themes of a body of comments, what people ask for, who asks for the opposite, and why.

    Args:
        texts_or_documents: Texts, documents or a table's rows, a DataFrame, a path, or a list of `Path`s.
        themes: A table of themes, or a corrected workbook.
        model: The model to run on texts, or the one behind graphs that name none: a name, a folder, or `gmam.load()`.

    The others are the options of `gmam report`.
    """
    # Whatever can be refused is refused before the models run.
    options = ReadOptions(input_format, encoding, _listed(text_columns), id_column, sheet=sheet, header_row=header_row)
    themes_path = Path(themes) if themes else None
    given = read_themes(themes_path) if themes_path else None
    intake = Intake(texts_or_documents, options, Path(attachments) if attachments else None)
    if themes_path and is_among_inputs(themes_path, intake.paths):
        raise InputError(f"{themes_path} is among the inputs, so its themes would count as comments. Move it away.")
    group_by = group_by and find_column(intake.documents, group_by, "--group-by")
    submitter_column = submitter_column and find_column(intake.documents, submitter_column, "--submitter-column")
    copies_columns = find_copies_columns(intake.documents, _listed(copies_columns))
    for document in intake.documents:
        count_people(document, copies_columns)
    for column in copies_columns:
        logger.info(f"Counting each row as many times as its column {column!r} says.")

    unnamed = _model_behind(intake, model)
    documents = intake.predict(model)
    provenance = Provenance(documents, unnamed)
    is_multilingual = any_language or any(provenance.languages_of(each) != ENGLISH for each in documents)
    # Flags depend on a text's row too, so copies don't share them.
    documents = [flag(each, None if any_language else provenance.languages_of(each)) for each in documents]
    check_labels(documents, "component", _listed(request_labels), "--request-label")
    check_labels(documents, "relation", _listed(objection_labels), "--objection-label")
    if is_multilingual and embedding_model == EMBEDDING_MODEL and _has_much_besides_english(documents):
        embedding_model = matcher_base or MATCHER_BASE
    summary = Summary(
        documents,
        Meaning(embedding_model, entailment_model, matcher_base),
        copies_columns=copies_columns,
        submitter_column=submitter_column,
        themes=given,
        roles=provenance.roles.updated(_listed(request_labels), _listed(objection_labels)),
        compares_only_english=is_multilingual and embedding_model == EMBEDDING_MODEL,
    )
    _warn_of_the_unread(summary.coverage, bool(attachments))
    return Report(summary, intake, themes_path, title=title, scores=provenance.scores, group_by=group_by)


def _model_behind(intake: Intake, model: Any) -> Mapping[str, Any]:
    """The settings and the recorded `scores` of the model behind graphs that name none, as far as that is known."""
    if model and not isinstance(model, str | os.PathLike):
        return model.description
    if model or (intake.unpredicted and not intake.has_predictions):
        return read_settings(find_model(model)) | {"scores": recorded_scores(model)}
    return {}


def _has_much_besides_english(documents: Sequence[Document]) -> bool:
    """Enough to be worth an encoder that knows many languages, and English a little less well."""
    texts = [each["text"] for each in documents if special_status(each) is None]
    sample = texts[:: len(texts) // 2000 + 1]
    return sum(map(is_foreign, sample)) > _MIN_FOREIGN_SHARE * len(sample)


def _listed(names: Sequence[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _warn_of_the_unread(coverage: Mapping[str, int], has_attachments: bool) -> None:
    if (unread := coverage["attachment_only"] + coverage["partly_read"]) and not has_attachments:
        logger.warning(f"{unread:,} submission(s) point to files that weren't read. Give --attachments DIR.")
    if coverage["not_english"] > coverage["analysed"] + coverage["partly_read"]:
        logger.warning(
            "Most texts are in another language, so weren't grouped. Try a --model that knows it: multilingual knows "
            "German, Spanish and French."
        )
