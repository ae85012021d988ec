"""The TSP + PLBA parser of Morio et al. (2020), over any Hugging Face encoder, with a segmenter of its own."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import torch
from torch import Tensor, nn
from transformers import AutoModel, PreTrainedModel
from transformers import initialization as init

from .base_model import ArgumentMiningModel, ArgumentMiningOutput
from .biaffine_config import BiaffineConfig, BiaffineEnsembleConfig
from .biaffine_edges import edge_loss, edge_probabilities, within_paragraphs
from .biaffine_layers import Biaffine, LayerMix, PairScorer, SpanEncoder, SpanTransformer
from .biaffine_lstm import BiLSTM
from .encoding import encode_unpadded
from .layers import DistanceScorer, mlp, pool_words
from .segmenter import Segmenter, decode_spans, segmentation_loss

_PLACE_FLAGS = 6  # the width of the processor's `word_places`


class _BiaffineModel(ArgumentMiningModel):
    """The network is two functions of tensors, `score_words` and `score_spans`. Spans are decoded between them."""

    def parsers(self) -> list[Any]:
        """Those whose scores are averaged."""
        return [self]

    def forward(self, *batch: Tensor, **inputs: Tensor) -> ArgumentMiningOutput:
        return self.score(*batch, **inputs)  # type: ignore[arg-type]

    def score(
        self,
        input_ids: Tensor,
        attention_mask: Tensor,
        word_starts: Tensor,
        word_ends: Tensor,
        spans: Tensor | None = None,
        word_places: Tensor | None = None,
        num_beams: int | None = None,
    ) -> ArgumentMiningOutput:
        words, moves = self.score_words(input_ids, attention_mask, word_starts, word_ends, spans, word_places)
        if spans is None:
            spans, boundaries = decode_spans(moves, (word_starts >= 0).sum(dim=1), self.config.span_penalty)
        else:
            boundaries = (spans[..., 0] >= 0).float()
        types, links = self.score_spans(words, spans, word_places)
        return ArgumentMiningOutput(spans=spans, boundary_scores=boundaries, type_scores=types, link_scores=links)

    def score_words(
        self,
        input_ids: Tensor,
        attention_mask: Tensor,
        word_starts: Tensor,
        word_ends: Tensor,
        spans: Tensor | None = None,
        word_places: Tensor | None = None,
    ) -> tuple[Tensor, Any]:
        """The parsers' word features side by side, and, unless `spans` are given, the segmenter's moves."""
        if spans is None and not self.config.finds_spans:
            raise ValueError("This model has no segmenter, so it needs given spans.")
        words, moves = [], []
        for parser in self.parsers():
            words.append(parser.encode_words(input_ids, attention_mask, word_starts, word_ends, spans, word_places))
            if spans is None:
                moves.append(parser.segmenter(words[-1], (word_starts >= 0).sum(dim=1)))
        return torch.cat(words, dim=-1), _mean(moves) if moves else None

    def score_spans(self, words: Tensor, spans: Tensor, word_places: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """Probabilities of types, (batch, spans, types), and of links, (batch, source, target, labels)."""
        parsers, found = self.parsers(), []
        for parser, own in zip(parsers, words.split([parser.word_size for parser in parsers], dim=-1), strict=True):
            types, edges, labels = parser.span_logits(own, spans, word_places)
            edges = edge_probabilities(edges, spans, compete=parser.config.target_competition)
            found.append((types.softmax(dim=-1), edges, labels.softmax(dim=-1)))
        types, edges, labels = map(_mean, zip(*found, strict=True))
        return types * (spans[..., :1] >= 0), edges.unsqueeze(-1) * labels


class BiaffineForArgumentMining(_BiaffineModel):
    config_class = BiaffineConfig
    label_weights = ("type_classifier.3.", "label_scorer.biaffine.")

    def __init__(self, config: BiaffineConfig, backbone: PreTrainedModel | None = None) -> None:
        super().__init__(config)
        self.backbone = backbone if backbone is not None else AutoModel.from_config(config.text_config)
        if hasattr(self.backbone, "decoder"):  # of BART or T5, the encoder alone
            self.backbone = self.backbone.get_encoder()
        if getattr(self.backbone, "pooler", None) is not None:
            self.backbone.pooler = None  # it would get no gradient, which stops distributed training
        size = config.text_config.hidden_size
        if config.word_features == "layer_mix":
            self.layer_mix = LayerMix(config.text_config.num_hidden_layers + 1)
        if config.word_features == "embeddings":
            size = self.backbone.get_input_embeddings().embedding_dim
        self.word_size = size
        if config.paragraphs_in_context:
            self.places = nn.Linear(_PLACE_FLAGS, size, bias=False)
        if config.segmenter:
            self.segmenter = Segmenter(size, config.mlp_size, config.mlp_dropout)
        if config.shared_lstm_size:
            self.shared_lstm = BiLSTM(size, config.shared_lstm_size, 1, config)
            size = 2 * config.shared_lstm_size

        types, span_size = len(config.component_labels), 2 * config.task_lstm_size
        self.type_encoder = SpanEncoder(size, 0, config)
        if config.task_specific:
            self.edge_encoder = SpanEncoder(size, types if config.type_feedback else 0, config)
        if config.span_transformer:
            self.span_transformer = SpanTransformer(span_size)
        self.type_classifier = mlp(span_size, config.mlp_size, types, config.mlp_dropout)
        self.edge_scorer = PairScorer(span_size, 1, config)
        self.label_scorer = PairScorer(span_size, len(config.relation_labels), config)
        if config.pair_mlp_size:
            self.distance_scorer = DistanceScorer(span_size, config.pair_mlp_size, product=config.pair_product)
        self.post_init()

    @torch.no_grad()
    def _init_weights(self, module: nn.Module) -> None:
        if isinstance(module, Biaffine | LayerMix):
            init.zeros_(module.weight)
        elif isinstance(module, nn.Embedding):
            init.normal_(module.weight, std=0.5)
        elif isinstance(module, nn.Linear):
            init.kaiming_uniform_(module.weight, a=5**0.5)  # torch's default, which suits any width
            if module.bias is not None:
                init.zeros_(module.bias)
        else:
            super()._init_weights(module)

    def forward(  # type: ignore[override]
        self,
        input_ids: Tensor,
        attention_mask: Tensor,
        word_starts: Tensor,
        word_ends: Tensor,
        spans: Tensor | None = None,
        span_labels: Tensor | None = None,
        links: Tensor | None = None,
        word_places: Tensor | None = None,
    ) -> ArgumentMiningOutput:
        """Scores, or, given gold `spans`, `span_labels` and `links`, the joint loss (section 4.3)."""
        if spans is None or span_labels is None or links is None:
            return self.score(input_ids, attention_mask, word_starts, word_ends, spans, word_places)

        words = self.encode_words(input_ids, attention_mask, word_starts, word_ends, spans, word_places)
        types, edges, labels = self.span_logits(words, spans, word_places)
        is_span, is_link = span_labels >= 0, links >= 0
        sums = {
            "edge": edge_loss(edges, spans, is_link, compete=self.config.target_competition),
            "label": nn.functional.cross_entropy(labels[is_link], links[is_link], reduction="sum"),
            "type": nn.functional.cross_entropy(types[is_span], span_labels[is_span], reduction="sum"),
        }
        if self.config.segmenter:
            word_counts = (word_starts >= 0).sum(dim=1)
            sums["segmenter"] = segmentation_loss(self.segmenter(words, word_counts), word_counts, spans)
        loss = self.weigh_losses(sums, self.count_targets({"span_labels": span_labels}))
        return ArgumentMiningOutput(loss=loss, loss_sums=sums)

    def encode_words(
        self,
        input_ids: Tensor,
        attention_mask: Tensor,
        word_starts: Tensor,
        word_ends: Tensor,
        spans: Tensor | None,
        word_places: Tensor | None = None,
    ) -> Tensor:
        """Word features, (batch, words, size)."""
        if self.config.encode_spans_alone and spans is not None:
            states = self._encode_spans_alone(input_ids, attention_mask, word_starts, word_ends, spans)
        else:
            states = encode_unpadded(self._encode, input_ids, attention_mask)
        words = pool_words(states, word_starts, word_ends).float()
        if self.config.paragraphs_in_context:
            if word_places is None:
                raise ValueError("This model reads paragraphs in context, so it needs its processor's word_places.")
            words = words + self.places(word_places.float())
        return nn.functional.dropout(words, self.config.input_dropout, self.training)

    def span_logits(self, words: Tensor, spans: Tensor, word_places: Tensor | None = None) -> tuple[Tensor, ...]:
        """Logits for types (batch, spans, types), edges (batch, source, target) and their labels (..., labels)."""
        # The heads are small, and a CPU's LSTM is no faster in bfloat16.
        with torch.autocast(words.device.type, enabled=False):
            words = self._run_shared_lstm(words, spans)
            type_states = edge_states = self.type_encoder(words, spans)
            type_logits = self.type_classifier(type_states)
            if self.config.task_specific:
                feedback = type_logits.detach().softmax(dim=-1) if self.config.type_feedback else None
                edge_states = self.edge_encoder(words, spans, feedback)
            if self.config.span_transformer:
                edge_states = self.span_transformer(edge_states, spans)
            edges = self.edge_scorer(edge_states) + self.config.edge_bias
            if self.config.pair_mlp_size:
                edges = edges + self.distance_scorer(edge_states)
            labels = self.label_scorer(edge_states)
        edges = edges.squeeze(-1)
        if word_places is not None:
            edges = within_paragraphs(edges, spans, word_places)
        return type_logits, edges, labels

    @torch.no_grad()
    def span_attention(self, spans: Tensor, **batch: Tensor) -> dict[str, Tensor]:
        """Each task's attention, (batch, spans, words): what the paper's Figure 5 plots."""
        words = self._run_shared_lstm(self.encode_words(**batch, spans=spans), spans)
        encoders = {"type": self.type_encoder, "edge": getattr(self, "edge_encoder", self.type_encoder)}
        return {task: encoder.attention.weights(words, spans) for task, encoder in encoders.items()}

    def count_targets(self, batch: Mapping[str, Tensor]) -> dict[str, Tensor]:
        return dict.fromkeys(self.config.loss_weights, (batch["span_labels"] >= 0).sum())

    def average_with(self, others: Sequence[ArgumentMiningModel]) -> ArgumentMiningModel:
        config = BiaffineEnsembleConfig.of([member.config for member in (self, *others)])
        return BiaffineEnsembleForArgumentMining(config, [self, *others]).eval()

    @property
    def reads_every_layer(self) -> bool:
        return self.config.word_features == "layer_mix"

    @property
    def tunes_backbone(self) -> bool:
        return self.config.word_features == "encoder"

    def train(self, mode: bool = True) -> Self:
        super().train(mode)
        self.backbone.train(mode and self.tunes_backbone)
        return self

    def _encode(self, input_ids: Tensor, attention_mask: Tensor) -> Tensor:
        if self.config.word_features == "embeddings":
            return self.backbone.get_input_embeddings()(input_ids)
        inputs = {"input_ids": input_ids, "attention_mask": attention_mask}
        if self.config.word_features == "layer_mix":
            return self.layer_mix(self.backbone(**inputs, output_hidden_states=True).hidden_states)
        return self.backbone(**inputs).last_hidden_state

    def _encode_spans_alone(
        self, input_ids: Tensor, attention_mask: Tensor, word_starts: Tensor, word_ends: Tensor, spans: Tensor
    ) -> Tensor:
        """Subword states in their places in the text, each span read between the text's special tokens."""
        rows: list[int] = []
        sequences = []
        for row, (first, last) in ((row, span) for row, found in enumerate(spans.tolist()) for span in found):
            if first >= 0 or not rows:
                ranges = (
                    (0, word_starts[row, 0]),
                    (word_starts[row, max(first, 0)], word_ends[row, max(last, 0)] + 1),
                    (word_ends[row].max() + 1, attention_mask[row].sum()),
                )
                rows.append(row)
                sequences.append(torch.cat([torch.arange(int(low), int(high)) for low, high in ranges]))
        positions = nn.utils.rnn.pad_sequence(sequences, batch_first=True, padding_value=-1).to(input_ids.device)
        row_index, mask = positions.new_tensor(rows).unsqueeze(1).expand_as(positions), positions >= 0
        states = encode_unpadded(self._encode, input_ids[row_index, positions], mask.long())
        in_text = states.new_zeros(*input_ids.shape, states.shape[-1])
        return in_text.index_put((row_index[mask], positions[mask]), states[mask])

    def _run_shared_lstm(self, words: Tensor, spans: Tensor) -> Tensor:
        """Section 4: the BiLSTM that both tasks share, over each span's words."""
        if not self.config.shared_lstm_size:
            return words
        is_read = spans[..., 0] >= 0
        is_read[:, 0] = True  # so that a batch without spans is not empty
        first, last = spans.clamp(min=0)[is_read].split(1, dim=-1)
        positions = first + torch.arange(int((last - first).max()) + 1, device=words.device)
        rows, mask = is_read.nonzero()[:, :1].expand_as(positions), positions <= last
        states = self.shared_lstm(words[rows, positions.minimum(last)], mask.sum(dim=1))
        in_text = states.new_zeros(*words.shape[:2], states.shape[-1])
        return in_text.index_put((rows[mask], positions[mask]), states[mask])


class BiaffineEnsembleForArgumentMining(_BiaffineModel):
    """Several parsers with one tokenizer and one set of labels. Their scores are averaged, then decoded once."""

    config_class = BiaffineEnsembleConfig

    def __init__(self, config: BiaffineEnsembleConfig, members: Sequence[nn.Module] | None = None) -> None:
        super().__init__(config)
        self.members = nn.ModuleList(members or map(BiaffineForArgumentMining, config.member_configs()))
        self.post_init()

    def parsers(self) -> list[Any]:
        return list(self.members)


def _mean(tensors: Sequence[Tensor]) -> Tensor:
    return torch.stack(list(tensors)).mean(dim=0)


BiaffineForArgumentMining.register_for_auto_class("AutoModel")
BiaffineEnsembleForArgumentMining.register_for_auto_class("AutoModel")
