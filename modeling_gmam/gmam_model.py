"""GMAM (Bao et al., 2022): BART writes an argument graph as tuples of pointers into the text."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from transformers import (
    BartModel,
    DynamicCache,
    EncoderDecoderCache,
    GenerationConfig,
    GenerationMixin,
    LogitsProcessorList,
    PreTrainedTokenizerBase,
)

from .base_model import ArgumentMiningModel, ArgumentMiningOutput
from .encoding import encode_unpadded
from .gmam_beams import beam_search
from .gmam_config import GMAMConfig
from .gmam_constraints import MAX_TUPLES, ConstrainedPointerLogitsProcessor, Guide, proxy_distributions
from .gmam_decoder import StepDecoder
from .gmam_greedy import greedy_search
from .gmam_heads import LinkPrior, PointerEncoding, PointerHead, Tagger
from .gmam_lean_decoder import LeanDecoder, lean_decoder_agrees
from .gmam_positions import ReconstructedPositions
from .gmam_tuples import (
    BOS,
    EOS,
    NONE,
    PAD,
    SOURCE_START,
    TUPLE_LENGTH,
    Hypothesis,
    PointerLayout,
    as_scores,
    make_targets,
    read_graph,
)
from .graphs import Span
from .layers import mlp, pool_words, take
from .segmenter import decode_spans, segmentation_loss


@dataclass
class GMAMOutput(ArgumentMiningOutput):
    """`logits` is (batch, steps, pointers), in the order of `PointerLayout`."""

    logits: Any = None
    cache: Any = None


class GMAMForArgumentMining(ArgumentMiningModel, GenerationMixin):
    config_class = GMAMConfig
    label_weights = ("pointer.symbols.", "tagger.classifier.3.")
    _lean_decoder_agrees: bool | None = None  # until the first search on a CPU

    def __init__(self, config: GMAMConfig, backbone: BartModel | None = None) -> None:
        super().__init__(config)
        self.layout = PointerLayout(len(config.component_labels), len(config.relation_labels))
        self.backbone = backbone if backbone is not None else BartModel(config.text_config)
        if not hasattr(self.backbone, "decoder"):
            raise ValueError("GMAM needs BART's decoder, and this model kept only the encoder.")
        decoder = self.backbone.decoder
        decoder.embed_positions = ReconstructedPositions(decoder.embed_positions.weight, config.rpe, config.rpe_shift)
        self.pointer = PointerHead(config, self.layout.first_word)
        if config.cpm_training:
            size = config.text_config.d_model
            self.auxiliary = mlp(size, config.mlp_size, size, config.mlp_dropout)
        if config.tagger:
            self.tagger = Tagger(config)
        if config.link_prior:
            self.link_prior = LinkPrior(config)
        self.post_init()
        # BART's own settings, such as no repeated trigram, would ruin a sequence of pointers.
        self.generation_config = GenerationConfig(
            bos_token_id=BOS,
            pad_token_id=PAD,
            eos_token_id=EOS,
            decoder_start_token_id=EOS,
            max_length=MAX_TUPLES * TUPLE_LENGTH + 2,
            num_beams=4,
            length_penalty=1.0,
            use_cache=True,
        )

    def forward(
        self,
        input_ids: Any = None,
        attention_mask: Any = None,
        word_starts: Any = None,
        word_ends: Any = None,
        spans: Any = None,
        span_labels: Any = None,
        links: Tensor | None = None,
        decoder_input_ids: Any = None,
        encoder_outputs: PointerEncoding | None = None,
        cache: EncoderDecoderCache | None = None,
        use_cache: bool = False,
        return_dict: bool = True,
    ) -> ArgumentMiningOutput:
        """Scores; or logits for `decoder_input_ids`; or, given gold `spans`, `span_labels` and `links`, losses too."""
        if links is None and decoder_input_ids is None:
            return self.score(input_ids, attention_mask, word_starts, word_ends, spans)
        encoding = encoder_outputs or self.encode(input_ids, attention_mask, word_starts)
        if links is not None:
            targets = make_targets(self.layout, spans, span_labels, links, self.config.tuple_order)
            decoder_input_ids = nn.functional.pad(targets[:, :-1], (1, 0), value=EOS)
        decoder, fed = self.backbone.decoder, 0 if cache is None else cache.get_seq_length()
        steps = fed + torch.arange(decoder_input_ids.shape[1], device=decoder_input_ids.device)
        decoded = decoder(  # equation 2
            inputs_embeds=take(encoding.input_vectors, decoder_input_ids) + decoder.embed_positions.at(steps),
            encoder_hidden_states=encoding.last_hidden_state,
            encoder_attention_mask=attention_mask,
            cache=cache,
            use_cache=use_cache,
        )
        states, is_pointer = decoded.last_hidden_state, encoding.pointer_mask.unsqueeze(1)
        logits = _dot(states, encoding.pointer_vectors).masked_fill(~is_pointer, -torch.inf)  # equation 5
        if links is None:
            return GMAMOutput(logits=logits, cache=decoded.cache)

        is_step, word_counts = targets != PAD, (word_starts >= 0).sum(dim=1)
        sums = {}
        if self.config.tagger:
            words, is_span = pool_words(encoding.last_hidden_state, word_starts, word_ends), span_labels >= 0
            sums["segmenter"] = segmentation_loss(self.tagger.segmenter(words, word_counts), word_counts, spans)
            types = self.tagger.classify(words, spans)[is_span]
            sums["type"] = nn.functional.cross_entropy(types, span_labels[is_span], reduction="sum")
        if self.config.link_prior:
            pairs, is_pair = self.link_prior(words, spans), is_span.unsqueeze(2) & is_span.unsqueeze(1)
            sums["link"] = nn.functional.binary_cross_entropy_with_logits(
                pairs[is_pair], (links[is_pair] >= 0).float(), reduction="sum"
            )
            guide = Guide.from_spans(self.layout, spans, span_labels, logits.shape[-1], pairs)
            texts, tuples = is_step[:, SOURCE_START::TUPLE_LENGTH].nonzero(as_tuple=True)
            prior = guide.source_prior(texts, targets[texts, tuples * TUPLE_LENGTH])
            logits = logits.index_put((texts, tuples * TUPLE_LENGTH + SOURCE_START), prior, accumulate=True)
        sums["pointer"] = nn.functional.cross_entropy(logits[is_step], targets[is_step], reduction="sum")  # 6
        if self.config.cpm_training:
            symbols = encoding.pointer_vectors[:, : self.layout.first_word]
            vectors = self.auxiliary(torch.cat([symbols, take(encoding.last_hidden_state, word_starts)], dim=1))  # 7
            valid = proxy_distributions(
                self.layout, targets, word_counts, logits.shape[-1], one_word=self.config.one_word_components
            )
            counted = is_step.unsqueeze(2) & is_pointer
            sums["aux"] = nn.functional.binary_cross_entropy_with_logits(  # 8 and 9
                _dot(states, vectors)[counted], valid[counted].float(), reduction="sum"
            )
        counts = self.count_targets(
            {"word_starts": word_starts, "spans": spans, "span_labels": span_labels, "links": links}
        )
        return GMAMOutput(loss=self.weigh_losses(sums, counts), loss_sums=sums, logits=logits)

    def encode(self, input_ids: Any, attention_mask: Tensor, word_starts: Tensor) -> PointerEncoding:
        """Equations 1, 3 and 4. A pointer addresses a word through its first subword."""
        encoder = self.backbone.encoder
        states = encode_unpadded(lambda ids, mask: encoder(ids, mask).last_hidden_state, input_ids, attention_mask)
        is_word = word_starts >= 0
        firsts = is_word.nonzero()[:, 0], word_starts[is_word]
        vectors, inputs = self.pointer(states[firsts], encoder.get_input_embeddings()(input_ids[firsts]), is_word)
        mask = nn.functional.pad(is_word, (self.layout.first_word, 0), value=True)
        mask[:, :EOS] = False
        return PointerEncoding(
            last_hidden_state=states, pointer_vectors=vectors, input_vectors=inputs, pointer_mask=mask
        )

    @torch.no_grad()
    def generate(  # type: ignore[override]
        self,
        input_ids: Tensor,
        attention_mask: Tensor,
        word_starts: Tensor,
        word_ends: Tensor,
        spans: Tensor | None = None,
        **kwargs: Any,
    ) -> Any:
        """Pointer sequences from transformers' own search, the reference for `predict`'s."""
        encoding = self.encode(input_ids, attention_mask, word_starts)
        constraints, _ = self._constrain(encoding, attention_mask, word_starts, word_ends, spans)
        processors = LogitsProcessorList([constraints, *(kwargs.pop("logits_processor", None) or [])])
        if kwargs.setdefault("use_cache", True):
            kwargs["cache"] = EncoderDecoderCache(DynamicCache(), DynamicCache())
        return super().generate(
            encoder_outputs=encoding, attention_mask=attention_mask, logits_processor=processors, **kwargs
        )

    @torch.no_grad()
    def search(
        self,
        input_ids: Tensor,
        attention_mask: Tensor,
        word_starts: Tensor,
        word_ends: Tensor,
        spans: Tensor | None = None,
        num_beams: int | None = None,
    ) -> list[tuple[Hypothesis, list[Span] | None]]:
        """What `generate` would write for each text, in fewer steps, with the spans that guided it."""
        encoding = self.encode(input_ids, attention_mask, word_starts)
        constraints, guides = self._constrain(encoding, attention_mask, word_starts, word_ends, spans)
        settings = self.generation_config
        decoder = self._start_decoder(encoding, attention_mask)
        if (beams := num_beams or settings.num_beams or 1) == 1:
            best = greedy_search(decoder, constraints)
        else:
            best = beam_search(decoder, constraints, beams, settings.length_penalty or 0.0)
        return list(zip(best, guides, strict=True))

    def score(self, *batch: Any, **inputs: Any) -> ArgumentMiningOutput:
        found = self.search(*batch, **inputs)
        graphs = [read_graph(self.layout, *best, guide, retype=not self.config.tagger) for best, guide in found]
        spans, boundaries, types, links = (torch.tensor(a, device=self.device) for a in as_scores(self.layout, graphs))
        return ArgumentMiningOutput(spans=spans, boundary_scores=boundaries, type_scores=types, link_scores=links)

    def count_targets(self, batch: Mapping[str, Tensor]) -> dict[str, Tensor]:
        targets = make_targets(
            self.layout, batch["spans"], batch["span_labels"], batch["links"], self.config.tuple_order
        )
        steps, components = (targets != PAD).sum(dim=1), (batch["span_labels"] >= 0).sum()
        pointers = self.layout.first_word - EOS + (batch["word_starts"] >= 0).sum(dim=1)
        return {
            "pointer": steps.sum(),
            "aux": (steps * pointers).sum(),
            "segmenter": components,
            "type": components,
            "link": components,
        }

    @torch.no_grad()
    def initialize_labels(self, tokenizer: PreTrainedTokenizerBase) -> None:
        names = ["none", *self.config.component_labels, *self.config.relation_labels]
        phrases = [" " + re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", name).lower() for name in names]
        specials = [[tokenizer.bos_token_id], [tokenizer.pad_token_id], [tokenizer.eos_token_id]]
        for row, ids in enumerate(specials + tokenizer(phrases, add_special_tokens=False)["input_ids"]):
            vectors = self.backbone.get_input_embeddings()(torch.tensor(ids, device=self.device))
            self.pointer.symbols.weight[row] = vectors.mean(dim=0)

    @property
    def text_encoder(self) -> nn.Module:
        return self.backbone.encoder

    def _start_decoder(self, encoding: PointerEncoding, attention_mask: Tensor) -> StepDecoder:
        inputs = self.backbone.decoder, encoding, attention_mask
        if attention_mask.is_cpu and self._lean_decoder_agrees is None:
            self._lean_decoder_agrees = lean_decoder_agrees(*inputs)
        return (LeanDecoder if attention_mask.is_cpu and self._lean_decoder_agrees else StepDecoder)(*inputs)

    def _constrain(
        self,
        encoding: PointerEncoding,
        attention_mask: Tensor,
        word_starts: Tensor,
        word_ends: Tensor,
        spans: Tensor | None,
    ) -> tuple[ConstrainedPointerLogitsProcessor, list[list[Span] | None]]:
        """The mask for decoding, guided by the given spans or the tagger's if there are any, and those spans."""
        word_counts, width = (word_starts >= 0).sum(dim=1), encoding.pointer_mask.shape[1]
        if spans is None and not self.config.tagger:
            unguided = ConstrainedPointerLogitsProcessor(self.layout, self.config, word_counts, width)
            return unguided, [None] * len(word_counts)

        words = pool_words(encoding.last_hidden_state, word_starts, word_ends)
        if spans is None:
            moves = self.tagger.segmenter(words, word_counts)
            spans, boundaries = decode_spans(moves, word_counts, self.config.span_penalty)
        else:
            boundaries = (spans[..., 0] >= 0).float()
        if self.config.tagger:
            logits = self.tagger.classify(words, spans)
        else:
            logits = self._ask_types(self._start_decoder(encoding, attention_mask), spans)
        chances, labels = logits.softmax(dim=-1).max(dim=-1)
        pairs = self.link_prior(words, spans) if self.config.link_prior else None
        guide = Guide.from_spans(self.layout, spans, labels, width, pairs)
        rows = zip(*(column.tolist() for column in (*spans.unbind(dim=-1), labels, boundaries, chances)), strict=True)
        return ConstrainedPointerLogitsProcessor(self.layout, self.config, word_counts, width, guide), [
            [span for span in map(Span, *row) if span.first >= 0] for row in rows
        ]

    def _ask_types(self, decoder: StepDecoder, spans: Tensor) -> Tensor:
        """Type logits, (batch, spans, types), from writing the spans in turn as tuples without a source.

        These stand for the spans that the search leaves out. The decoder reads a pointer as its word, so only the
        spans before tell it which "I" or full stop is meant.
        """
        layout, before = self.layout, spans.new_full((len(spans), 1), EOS)
        logits = torch.zeros(*spans.shape[:2], len(self.config.component_labels), device=spans.device)
        for index, ends in enumerate((layout.first_word + spans.clamp(min=0)).unbind(dim=1)):
            scores = decoder.advance(torch.cat([before, ends], dim=1).unsqueeze(1))
            logits[:, index] = scores[:, layout.first_type : layout.first_relation]
            types = layout.first_type + logits[:, index].argmax(dim=1, keepdim=True)
            before = nn.functional.pad(types, (0, TUPLE_LENGTH - SOURCE_START), value=NONE)
        return logits


def _dot(states: Tensor, vectors: Tensor) -> Tensor:
    """In float32: pointers to like words differ by less than bfloat16 resolves."""
    with torch.autocast(states.device.type, enabled=False):
        return states.float() @ vectors.float().transpose(1, 2)


GMAMForArgumentMining.register_for_auto_class("AutoModel")
