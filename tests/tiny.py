"""Tiny random models, a tokenizer for them, and a small invented corpus (model-labelled)."""

import itertools
from functools import cache

import torch
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers
from transformers import AutoConfig, AutoModel, PreTrainedTokenizerFast

from gmam.hub.registry import MODELS
from processing.pipeline import ArgumentMiningPipeline
from processing.processor import ArgumentMiningProcessor

KINDS = ("gmam", "biaffine")
TYPES, RELATIONS = ["claim", "premise"], ["attacks", "supports"]
CLAIMS = ["Keep the ferry.", "Open the pool early.", "Mend the old bridge.", "Plant more trees."]
SUPPORTS = ["Nurses rely on it.", "Children go there daily.", "The town has no other."]
ATTACKS = ["But it costs too much.", "But nobody asked for it."]

_BERT_LIKE = {"hidden_size": 32, "num_hidden_layers": 3, "num_attention_heads": 2, "intermediate_size": 48}
_BART = {
    "d_model": 32,
    "encoder_layers": 3,
    "decoder_layers": 2,
    "encoder_ffn_dim": 48,
    "decoder_ffn_dim": 48,
}
# With smaller weights, most seeds never learn the relation labels.
_BART |= {"encoder_attention_heads": 2, "decoder_attention_heads": 2, "init_std": 0.15}
_T5 = {"d_model": 32, "num_layers": 3, "num_heads": 2, "d_kv": 16, "d_ff": 48}
HEADS = {
    "gmam": {
        "mlp_size": 32,
        "tagger_size": 32,
        "tagger": True,
        "link_prior": True,
        "pointer_feedback": True,
        "tuple_order": "text",
    },
    "biaffine": {"mlp_size": 32, "pair_mlp_size": 16, "task_lstm_size": 16, "target_competition": True},
}


def annotate(*parts, links=(), id="0"):
    """A document from strings, which lie outside components, and (text, label) pairs."""
    text, components = "", []
    for part in parts:
        piece, label = (part, None) if isinstance(part, str) else part
        if label:
            components.append({"start": len(text), "end": len(text) + len(piece), "label": label, "text": piece})
        text += piece
    relations = [{"source": source, "target": target, "label": label} for source, target, label in links]
    return {"id": id, "text": text, "components": components, "relations": relations}


def corpus():
    return [
        annotate(
            "Hello. " * (index % 2),
            (claim, "claim"),
            " ",
            (reason, "premise"),
            links=[(1, 0, "attacks" if reason in ATTACKS else "supports")],
            id=f"d{index}",
        )
        for index, (claim, reason) in enumerate(itertools.product(CLAIMS, SUPPORTS + ATTACKS))
    ]


@cache
def tokenizer():
    core = Tokenizer(models.BPE())
    core.pre_tokenizer, core.decoder = pre_tokenizers.ByteLevel(add_prefix_space=False), decoders.ByteLevel()
    trainer = trainers.BpeTrainer(
        vocab_size=400,
        special_tokens=["<s>", "<pad>", "</s>"],
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    core.train_from_iterator([f" {document['text']} it's (so)." for document in corpus()], trainer)
    core.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0), add_prefix_space=False)
    return PreTrainedTokenizerFast(
        tokenizer_object=core, bos_token="<s>", pad_token="<pad>", eos_token="</s>", model_max_length=128
    )


def backbone_config(family):
    ids = {"vocab_size": len(tokenizer()), "pad_token_id": 1, "bos_token_id": 0, "eos_token_id": 2}
    if family == "modernbert":
        ids |= {"cls_token_id": 0, "sep_token_id": 2}
    shape = {"bart": _BART, "t5": _T5}.get(family, _BERT_LIKE)
    return AutoConfig.for_model(family, **shape, **ids, max_position_embeddings=130)


def save_backbone(family, folder):
    torch.manual_seed(0)
    AutoModel.from_config(backbone_config(family)).save_pretrained(folder)
    tokenizer().save_pretrained(folder)
    return folder


def processor(**settings):
    types = [{"label": label} for label in TYPES]
    return ArgumentMiningProcessor(tokenizer(), types, RELATIONS, **{"max_length": 128, **settings})


def model(kind, family=None, seed=0, **settings):
    """Its weights are large, so that its predictions are varied and far from ties."""
    torch.manual_seed(seed)
    config = MODELS[kind].config_class(
        text_config=backbone_config(family or ("bart" if kind == "gmam" else "roberta")),
        component_labels=TYPES,
        relation_labels=RELATIONS,
        **{"link_threshold": 0.0, "given_spans_threshold": 0.0, **HEADS[kind], **settings},
    )
    built = MODELS[kind](config).eval()
    for parameter in built.parameters():
        if parameter.dim() > 1:
            torch.nn.init.normal_(parameter, std=0.2)
    return built


def pipeline(kind, **settings):
    return ArgumentMiningPipeline(model=model(kind, **settings), processor=processor(), device="cpu")


def gold_batch(documents):
    tiny = processor()
    return tiny.collate([window for document in documents for window in tiny.encode_gold(document)[0]], labels=True)
