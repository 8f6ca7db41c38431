"""Prints distilgpt2.json: what the transformers library makes of some prompts.

    pip install torch transformers
    python reference.py FOLDER > distilgpt2.json

Lesson 30 keeps its matrices as halves. So each prompt has two sets of logits: from the model as it
is, and from the model with those matrices rounded, which the kernels should match closely.
"""

import json
import sys

import torch
import transformers

PROMPTS = [
    "The capital of France is",
    "Zoë's café in São Paulo sells crème brûlée 🍮 for €3.50",
    "🙂🙂🙂🙂🙂🙂",
    "I'll say:\n\n  東京,\tМосква  ٣٤ x² e\u0301 👩‍🔬 DON'T\u00a0<|endoftext|>Next ",
    # More than one tile of positions.
    " ".join(f"{n} is followed by {n + 1}." for n in range(1, 13)),
]
NEW_TOKENS = 6


def last_logits(model, tokens):
    return model(torch.tensor([tokens])).logits[0, -1]


def describe(prompt, tokenizer, model, rounded):
    tokens = tokenizer.encode(prompt)
    exact, from_halves = last_logits(model, tokens), last_logits(rounded, tokens)
    # The likeliest, and some from every part of the vocabulary.
    places = exact.topk(5).indices.tolist() + list(range(0, len(exact), 2791)) + [len(exact) - 1]
    written = list(tokens)
    for _ in range(NEW_TOKENS):
        written.append(int(last_logits(model, written).argmax()))
    return {
        "prompt": prompt,
        "prompt_tokens": len(tokens),
        "tokens": written,
        "text": tokenizer.decode(written, clean_up_tokenization_spaces=False),
        "places": places,
        "logits": [round(float(exact[i]), 4) for i in places],
        "logits_from_halves": [round(float(from_halves[i]), 4) for i in places],
    }


def main(folder):
    torch.set_grad_enabled(False)
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    model, rounded = (transformers.GPT2LMHeadModel.from_pretrained(folder).eval() for _ in range(2))
    for name, weights in rounded.named_parameters():
        if weights.dim() == 2 and "wpe" not in name:
            weights.copy_(weights.half())
    made_by = f"transformers {transformers.__version__}, torch {torch.__version__}"
    cases = (describe(prompt, tokenizer, model, rounded) for prompt in PROMPTS)
    lines = ",\n".join(json.dumps(case, ensure_ascii=False) for case in cases)
    print(f'{{"made_by": "{made_by}", "new_tokens": {NEW_TOKENS}, "cases": [\n{lines}\n]}}')


if __name__ == "__main__":
    main(sys.argv[1])
