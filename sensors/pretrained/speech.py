"""Whisper-tiny's encoder, on a second or so of sound, with no padding to its usual 30 s."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..senses import SOUND_HZ, Sound
from .graph import INPUT, Floats, Graph, Weights, affine

WINDOW, HOP, BANDS = 400, 160, 80
HANN = np.hanning(WINDOW + 1)[:-1].astype(np.float32)
BLOCK = {
    "norm1": "self_attn_layer_norm",
    "query": "self_attn.q_proj",
    "key": "self_attn.k_proj",
    "value": "self_attn.v_proj",
    "out": "self_attn.out_proj",
    "norm2": "final_layer_norm",
    "fc1": "fc1",
    "fc2": "fc2",
}


def _mel_filters() -> Floats:
    """Triangles of equal area on Slaney's scale: linear to 1 kHz, which is 15, then logarithmic."""
    step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(SOUND_HZ / 2 / 1_000) / step, BANDS + 2)
    edges = np.where(mels < 15, mels * 1_000 / 15, 1_000 * np.exp(step * (mels - 15)))
    hz = np.fft.rfftfreq(WINDOW, 1 / SOUND_HZ)
    triangles = [np.interp(hz, it, (0, 2 / np.ptp(it), 0)) for it in sliding_window_view(edges, 3)]
    return np.array(triangles, np.float32)


MELS = _mel_filters()


def log_mel(sound: Sound) -> Floats:
    """What Whisper takes: (80, a frame each 10 ms), over a range of 80 dB."""
    frames = sliding_window_view(np.pad(sound, WINDOW // 2, "reflect"), WINDOW)[::HOP][:-1]
    levels = np.log10(np.maximum(MELS @ (abs(np.fft.rfft(frames * HANN)) ** 2).T, 1e-10))
    return np.asarray((np.maximum(levels, levels.max() - 8) + 4) / 4, np.float32)


class Whisper:
    """Its second layer hears a word much the same in any sentence. Its last tells words apart."""

    WIDTH, HEADS, LAYERS, EARLY = 384, 6, 4, 2

    def __init__(self, weights: Weights, frames: int) -> None:
        graph, root = Graph([1, BANDS, 2 * frames]), "model.encoder"
        x = INPUT
        for n in (1, 2):
            x = graph.op("Conv", x, *affine(weights, f"{root}.conv{n}"), pads=[1, 1], strides=[n])
            x = graph.op("Gelu", x)
        positions = weights[f"{root}.embed_positions.weight"][:frames]
        x = graph.op("Add", graph.op("Transpose", x, perm=[0, 2, 1]), positions)
        taps = []
        for n in range(self.LAYERS):
            layers = {k: affine(weights, f"{root}.layers.{n}.{it}") for k, it in BLOCK.items()}
            x = graph.transformer_block(x, layers, self.HEADS, 1e-5)
            if n + 1 in (self.EARLY, self.LAYERS):
                taps.append(graph.norm(x, affine(weights, f"{root}.layer_norm"), 1e-5))
        self._session = graph.session(graph.op("Concat", *taps, axis=0))

    def __call__(self, sound: Sound) -> Floats:
        """(320 · frames,) → (2, frames, 384): those two layers, with a frame each 20 ms."""
        return np.asarray(self._session.run(None, {INPUT: log_mel(sound)[None]})[0])
